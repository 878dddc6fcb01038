// The user's choices and words, which all tabs share. Only what the user has chosen is stored, so that the
// server's defaults hold for the rest.
import { readStored, writeStored } from "./storage.js";

const STORE = "jiaodui.v1";
export const MOST_WORDS = 1000;
export const LONGEST_WORD = 32;
const ALLOWED = {
  language: ["zh", "en"],
  sensitivity: ["low", "normal", "high"],
  profile: ["general", "publishing", "official"],
};

const fits = (word) => [...word].length <= LONGEST_WORD;

export class Choices {
  setup = null;
  #own = readStored("localStorage", STORE) ?? {};

  #pick(name, usual) { return ALLOWED[name].includes(this.#own[name]) ? this.#own[name] : usual; }

  get language() { return this.#pick("language", navigator.language.startsWith("zh") ? "zh" : "en"); }

  get sensitivity() { return this.#pick("sensitivity", this.setup?.sensitivity); }

  get profile() { return this.#pick("profile", this.setup?.profile); }

  get grouped() { return this.#own.grouped === true; }

  get words() { return Array.isArray(this.#own.words) ? this.#own.words.filter((word) => typeof word === "string") : []; }

  /** Rules that the user turned on or off, whatever the profile says. */
  get rules() { return this.#own.rules ?? {}; }

  get basis() { return `${this.sensitivity} ${this.profile}`; }

  isOn(name) { return this.rules[name] ?? this.setup.rule(name).on[this.profile].includes(this.sensitivity); }

  /** Words that the server would refuse stay stored, but are not sent. */
  get protected() { return this.words.filter(fits).slice(0, MOST_WORDS); }

  /** As a request gives them. */
  get asked() {
    const turned = (on) => Object.keys(this.rules).filter((name) => this.setup.rule(name) && this.rules[name] === on);
    const { sensitivity, language, profile } = this;
    return { sensitivity, language, profile, protect: this.protected, select: turned(true), ignore: turned(false) };
  }

  /** Takes over the words and rules that another tab has stored. Says whether they differ. */
  refresh() {
    const stored = readStored("localStorage", STORE), before = JSON.stringify([this.words, this.rules]);
    if (stored) this.#own = { ...this.#own, words: stored.words, rules: stored.rules };
    return JSON.stringify([this.words, this.rules]) !== before;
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
    this.set({ rules: { ...this.rules, [name]: on } });
  }
}
