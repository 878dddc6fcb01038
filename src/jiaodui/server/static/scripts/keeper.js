// Keeps a tab's text and files between visits.
//
// A stored record never changes. A tab that changes its work stores a new one and removes the old, and any other tab
// that still shows the old one puts it back. So each tab owns what it shows, and none need know which others are open.
import { identity } from "./review.js";
import { grouped } from "./spans.js";
import { newId, readStored, writeStored } from "./storage.js";
import { allReviews, contentOf, putReview, removeReviews } from "./stored-files.js";
import { allTexts, hasText, newTextKey, ownText, putText, removeText, setOwnText } from "./stored-texts.js";

const OWN_FILES = "jiaodui.files.v2";

const gist = ({ text, decided, findings = [] }) => JSON.stringify([text, decided.map(identity), findings.map(identity)]);

export class Keeper {
  #choices;
  #onChange;
  #text = null;
  /** For each open file's id, its record and its content. */
  #files = new Map();
  #hasResumed = false;
  #tabs = new BroadcastChannel(OWN_FILES);

  /** `onChange` hears that what is stored may have changed. */
  constructor(choices, onChange) {
    this.#choices = choices;
    this.#onChange = onChange;
    this.#tabs.onmessage = () => this.reclaimFiles();
  }

  /** Read afresh, since the news that a record is gone may come before the news that none is wanted. */
  get #keeps() { return this.#choices.keepsNow; }

  /** This tab's text or, in a new tab, the one changed last. */
  resumeText() { return this.takeText(ownText() ?? allTexts()[0] ?? { text: "", decided: [] }); }

  takeText(record) {
    this.#text = hasText(record) ? record : { ...record, key: newTextKey() };
    this.reclaimText();
    return record;
  }

  saveText(draft) {
    const { key: replaced, changed } = this.#text, { stored } = draft;
    if (gist(stored) === gist(this.#text)) return;
    const isUsers = gist({ ...stored, findings: [] }) !== gist({ ...this.#text, findings: [] });
    this.#text = { ...stored, key: newTextKey(), changed: isUsers ? Date.now() : changed };
    if (!this.#keeps) return;
    setOwnText(this.#text);
    if (!draft.text || putText(this.#text)) removeText(replaced);
    this.#onChange();
  }

  reclaimText() {
    setOwnText(this.#keeps ? this.#text : null);
    if (!this.#keeps) removeText(this.#text.key);
    else if (this.#text.text && !hasText(this.#text)) putText(this.#text);
    this.#onChange();
  }

  /** This tab's files or, in a new tab, each stored file as it was changed last. */
  async resumeFiles() {
    const own = readStored("sessionStorage", OWN_FILES), byFile = grouped(await allReviews(), ({ file }) => file);
    const records = (own ?? [...byFile.keys()].sort().map((file) => ({ file }))).flatMap(({ file, key }) =>
      byFile.get(file)?.find((review) => review.key === key) ?? byFile.get(file)?.[0] ?? []);
    const files = [];
    for (const record of records) if (!this.#files.has(record.file)) files.push(await this.takeFile(record));
    this.#hasResumed = true;
    this.#listFiles();
    return files.filter(Boolean);
  }

  /** Gives what a FileReview is made from, unless the file has gone meanwhile. */
  async takeFile(record) {
    const content = await contentOf(record);
    if (!content) return null;
    // A stored blob may die with its record, which another tab can remove.
    const copy = new Blob([await content.arrayBuffer()]);
    this.#files.set(record.file, { record, content: copy });
    this.#listFiles();
    return { ...record, id: record.file, content: copy };
  }

  async saveFile({ id, name, content, stored }) {
    const replaced = this.#files.get(id)?.record.key, record = { ...stored, key: newId(), file: id, name, changed: Date.now() };
    this.#files.set(id, { record, content });
    this.#listFiles();
    if (this.#keeps) await this.#announce(putReview(record, content, replaced));
  }

  /** Earlier stages of the same work go too, but no decision that this tab has not seen. */
  async closeFile({ id, decided }) {
    const key = this.#files.get(id)?.record.key, seen = new Set(decided.map(identity));
    this.#files.delete(id);
    this.#listFiles();
    await this.#announce(removeReviews(id, (review) => review.key === key || review.decided.every((one) => seen.has(identity(one)))));
  }

  async reclaimFiles() {
    this.#listFiles();
    await Promise.all([...this.#files.values()].map(({ record, content }) =>
      (this.#keeps ? putReview(record, content) : removeReviews(record.file, () => true))));
    this.#onChange();
  }

  #listFiles() {
    if (!this.#hasResumed) return;
    writeStored("sessionStorage", OWN_FILES, [...this.#files.values()].map(({ record: { file, key } }) => ({ file, key })));
    this.#onChange();
  }

  async #announce(change) {
    await change;
    this.#tabs.postMessage("changed");
    this.#onChange();
  }

  /** The stored records that this tab does not show. */
  async others() {
    // A record may be replaced while the list is read.
    const own = () => [...this.#files.values()].map(({ record }) => record.key), earlier = own();
    const reviews = this.#hasResumed ? await allReviews() : [], shown = new Set([...earlier, ...own(), this.#text.key]);
    return [...allTexts(), ...reviews].filter(({ key }) => !shown.has(key));
  }

  async remove({ key, file }) {
    await this.#announce(file ? removeReviews(file, (review) => review.key === key) : removeText(key));
  }
}
