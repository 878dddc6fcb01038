// The user's choices and words, which all tabs share. Only what the user has chosen is stored, so that the
// server's defaults hold for the rest.
import { readStored, writeStored } from "./storage.js";

const STORE = "jiaodui.v1";
export const MOST_WORDS = 1000;
export const LONGEST_WORD = 32;
export const SENSITIVITIES = ["low", "normal", "thorough", "high"];
const ALLOWED = {
  language: ["zh", "en"],
  sensitivity: SENSITIVITIES,
  profile: ["general", "publishing", "official"],
};

const fits = (word) => [...word].length <= LONGEST_WORD;

export class Choices {
  #server = null;
  #setup = null;
  #own = readStored("localStorage", STORE) ?? {};

  /** The server's, with the rules of the user's own file among its rules. */
  get setup() {
    if (this.#server && this.#setup?.ownFile !== this.ownFile) {
      const rules = new Map([...this.#server.rules, ...(this.ownFile?.rules ?? [])].map((rule) => [rule.name, rule]));
      this.#setup = { ...this.#server, ownFile: this.ownFile, rules: [...rules.values()], rule: (name) => rules.get(name) };
    }
    return this.#setup;
  }

  set setup(server) { [this.#server, this.#setup] = [server, null]; }

  #pick(name, usual) { return ALLOWED[name].includes(this.#own[name]) ? this.#own[name] : usual; }

  get language() { return this.#pick("language", navigator.language.startsWith("zh") ? "zh" : "en"); }

  get sensitivity() { return this.#pick("sensitivity", this.setup?.sensitivity); }

  get profile() { return this.#pick("profile", this.setup?.profile); }

  get grouped() { return this.#own.grouped === true; }

  /** Whether texts and files are stored. */
  get keeps() { return this.#own.keeps !== false; }

  get keepsNow() { return (readStored("localStorage", STORE) ?? this.#own).keeps !== false; }

  /** A file of the user's own rules: its `name` and `text`, its `rules`, and how many things it `protects`. */
  get ownFile() { return this.#own.ownFile ?? null; }

  get words() { return Array.isArray(this.#own.words) ? this.#own.words.filter((word) => typeof word === "string") : []; }

  /** Rules that the user turned on or off, whatever the profile says. */
  get rules() { return this.#own.rules ?? {}; }

  get basis() { return `${this.sensitivity} ${this.profile}`; }

  #isOnByProfile(name) { return this.setup.rule(name)?.on?.[this.profile].includes(this.sensitivity) ?? true; }

  isOn(name) { return this.rules[name] ?? this.#isOnByProfile(name); }

  /** Words that the server would refuse stay stored, but are not sent. */
  get protected() { return this.words.filter(fits).slice(0, MOST_WORDS); }

  /** As a request gives them. */
  get asked() {
    const turned = (on) => Object.keys(this.rules).filter((name) => this.setup.rule(name) && this.rules[name] === on);
    const { sensitivity, language, profile } = this;
    return { sensitivity, language, profile, protect: this.protected, rules: this.ownFile?.text, select: turned(true), ignore: turned(false) };
  }

  /** Takes over what another tab has stored. Says whether that differs. */
  refresh() {
    const before = JSON.stringify(this.#own);
    const stored = readStored("localStorage", STORE), differs = stored !== null && JSON.stringify(stored) !== before;
    if (differs) this.#own = stored;
    return differs;
  }

  set(change) {
    this.#own = { ...this.#own, ...change };
    writeStored("localStorage", STORE, { ...readStored("localStorage", STORE), ...change });
  }

  /** Adds all of the words, or none and gives the name of the reason. */
  addWords(added) {
    this.refresh();
    const words = [...new Set([...this.words, ...added])];
    if (!added.every(fits)) return "wordTooLong";
    if (words.length > MOST_WORDS) return "tooManyWords";
    this.set({ words });
  }

  removeWord(word) {
    this.refresh();
    this.set({ words: this.words.filter((other) => other !== word) });
  }

  turn(name, on) {
    this.refresh();
    const { [name]: _, ...others } = this.rules;
    this.set({ rules: on === this.#isOnByProfile(name) ? others : { ...others, [name]: on } });
  }
}
