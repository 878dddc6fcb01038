// What the page does only as `jiaodui app`: it opens the files that it was started with, sets the LLM, and quits.
import { byId, say } from "./dom.js";
import { openFiles } from "./files.js";
import { explain } from "./panels.js";
import { fetchSetup, get, post, useKey } from "./server.js";
import { readStored, writeStored } from "./storage.js";

/** Each start of the app has a new key. Stored, it also serves the tabs that an earlier start opened. */
const KEY = "jiaodui.app.v1";
/** As long as the server waits for an LLM, twice. */
const TRIAL_MS = 400_000;
const FIELDS = ["url", "model", "key"];

const asJson = { read: (answer) => answer.json() };
const worded = (problem) => (voice) => explain({ reason: problem.reason, message: problem.message }, "", voice);
const field = (name) => byId(`reader-${name}`);

export class Local {
  #desk;
  #state = null;

  constructor(desk) {
    this.#desk = desk;
    byId("reader-form").onsubmit = (event) => {
      event.preventDefault();
      this.#useForm(event.submitter?.value);
    };
    byId("quit").onclick = () => this.#quit();
  }

  /** Takes the key and the files from the address. Any site could link to one, so a key is stored only if it works. */
  async enter() {
    const given = new URLSearchParams(location.hash.slice(1)), key = given.get("key");
    if (!key) return this.follow();
    history.replaceState(null, "", location.pathname);
    if (!(await this.#connect(key))) return this.follow();
    writeStored("localStorage", KEY, { key });
    if (!this.#state.is_on_usual_port) this.#desk.tell(({ words }) => words.otherPort);
    for (const ticket of given.getAll("file")) await this.#open(ticket);
  }

  async follow() {
    const { key } = readStored("localStorage", KEY) ?? {};
    if (key) await this.#connect(key);
  }

  followStore({ key }) { if (key === KEY) this.follow(); }

  async #connect(key) {
    const state = await get("app/state", { ...asJson, key }).catch(() => null);
    if (!state) return false;
    useKey(key);
    byId("quit").hidden = byId("my-reader").hidden = false;
    this.#desk.isApp = true;
    this.#desk.translate();
    this.#fill(state);
    this.#desk.checker.restartAll(({ problem }) => problem);
    this.#desk.tell(null);
    return true;
  }

  #fill(state) {
    this.#state = state;
    for (const name of FIELDS) field(name).value = state.llm[name] ?? "";
    field("key").placeholder = state.llm.has_key ? "••••••••" : "";
  }

  async #open(ticket) {
    const read = async (answer) => new File([await answer.blob()], decodeURIComponent(answer.headers.get("X-Name")));
    try {
      const file = await post(`app/file/${encodeURIComponent(ticket)}?language=${this.#desk.choices.language}`, { read });
      await openFiles(this.#desk, [{ file }]);
    } catch (problem) {
      this.#desk.tell(worded(problem));
    }
  }

  async #useForm(action) {
    const desk = this.#desk, tell = (message) => say(byId("reader-said"), message(desk.voice));
    const form = Object.fromEntries(FIELDS.map((name) => [name, action === "forget" ? "" : field(name).value]));
    const body = JSON.stringify({ ...form, language: desk.choices.language });
    try {
      if (action === "try") {
        tell(({ words }) => words.readerTrying);
        const [problem] = await post("app/llm/trial", { ...asJson, body, extraMs: TRIAL_MS });
        tell(({ words }) => (problem ? words.readerFailed + problem : words.readerWorks));
      } else {
        this.#fill(await post("app/llm", { ...asJson, body }));
        desk.choices.setup = await fetchSetup();
        desk.draw();
        tell(({ words }) => (this.#state.llm.url ? words.readerSaved : words.readerForgotten));
      }
    } catch (problem) {
      tell(worded(problem));
    }
  }

  async #quit() {
    this.#desk.save();
    try {
      await post("app/quit", { read: () => {} });
    } catch (problem) {
      if (problem.reason !== "offline") return this.#desk.tell(worded(problem));
    }
    this.#desk.tell(({ words }) => words.hasQuit);
  }
}
