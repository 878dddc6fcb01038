// Typed texts in the browser's store. A tab's own is in its session too, which no other tab can touch.
import { newId, readStored, storedNames, writeStored } from "./storage.js";

/** A text's `key` starts with this. It is the whole key of a tab's own, and of a text from before there were several. */
const DRAFT = "jiaodui.draft.v1";

function read(area, key) {
  const draft = readStored(area, key);
  return typeof draft?.text === "string" && Array.isArray(draft.decided) ? { key, changed: 0, ...draft } : null;
}

const keys = () => storedNames("localStorage").filter((name) => name.startsWith(DRAFT));

export const newTextKey = () => `${DRAFT}.${newId()}`;

export const allTexts = () => keys().map((key) => read("localStorage", key)).filter(Boolean).sort((a, b) => b.changed - a.changed);

export const ownText = () => read("sessionStorage", DRAFT);

export const setOwnText = (record) => writeStored("sessionStorage", DRAFT, record);

export const hasText = ({ key, text }) => read("localStorage", key)?.text === text;

export const putText = (record) => writeStored("localStorage", record.key, record);

export const removeText = (key) => writeStored("localStorage", key, null);
