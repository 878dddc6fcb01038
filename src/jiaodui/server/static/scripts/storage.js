// What the browser keeps between visits. It may refuse, when it is full or private: `trouble` then says so.
const DRAFT = "jiaodui.draft.v1";
const FILES = "jiaodui.files";
const FILES_VERSION = 1;

export const trouble = new EventTarget();
const complain = () => void trouble.dispatchEvent(new Event("refused"));

export function readStored(area, name) {
  try {
    const value = JSON.parse(window[area].getItem(name));
    return typeof value === "object" ? value : null;
  } catch {
    return null;
  }
}

export function writeStored(area, name, value) {
  try {
    if (value) window[area].setItem(name, JSON.stringify(value));
    else window[area].removeItem(name);
  } catch {
    complain();
  }
}

/** A tab has a draft of its own, and a new tab starts from the one that was changed last. */
export function loadDraft() {
  const draft = readStored("sessionStorage", DRAFT) ?? readStored("localStorage", DRAFT);
  return typeof draft?.text === "string" && Array.isArray(draft.decided) ? draft : {};
}

export function saveDraft({ text, decided, caret }) {
  writeStored("sessionStorage", DRAFT, { text, decided, caret });
  writeStored("localStorage", DRAFT, text ? { text, decided, caret } : null);
}

let database;

/** Runs `work` on the stores of files and of decisions in one transaction, and gives its requests' results. */
async function withFiles(mode, work) {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open(FILES, FILES_VERSION);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("files", { keyPath: "id" });
      opening.result.createObjectStore("decisions", { keyPath: ["file", "start", "end", "rule"] });
    };
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = (await database).transaction(["files", "decisions"], mode);
  const requests = work(transaction.objectStore("files"), transaction.objectStore("decisions")) ?? [];
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(requests.map(({ result }) => result));
    transaction.onabort = () => reject(transaction.error);
  });
}

const changeFiles = (work) => withFiles("readwrite", (...stores) => void work(...stores)).catch(complain);

export async function loadFiles() {
  const [files, decisions] = await withFiles("readonly", (...stores) => stores.map((s) => s.getAll())).catch(() => [[], []]);
  return files.map((file) => ({ ...file, decided: decisions.filter((decision) => decision.file === file.id) }));
}

export const saveFile = ({ id, name, content }) => changeFiles((files) => files.put({ id, name, content }));

/** Writes only what has changed, so that two tabs on one file keep each other's decisions. */
export function saveDecisions({ id, decided }, earlier) {
  const now = new Set(decided), before = new Set(earlier);
  return changeFiles((_, decisions) => {
    for (const old of earlier) if (!now.has(old)) decisions.delete([id, old.start, old.end, old.rule]);
    for (const made of decided) if (!before.has(made)) decisions.put({ ...made, file: id });
  });
}

export const forgetFile = ({ id }) => changeFiles((files, decisions) => {
  files.delete(id);
  decisions.delete(IDBKeyRange.bound([id], [id, []]));
});
