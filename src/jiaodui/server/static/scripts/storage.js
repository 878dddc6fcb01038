// The browser's own stores. They may refuse, when they are full or private: `trouble` then says so.
export const trouble = new EventTarget();
export const complain = (reason) => void trouble.dispatchEvent(new CustomEvent("refused", { detail: reason }));

let made = 0;
/** Sorts in the order of making. */
export const newId = () => `${Date.now()}-${String(++made).padStart(6, "0")}-${Math.random().toString(36).slice(2)}`;

export function readStored(area, name) {
  try {
    const value = JSON.parse(window[area].getItem(name));
    return typeof value === "object" ? value : null;
  } catch {
    return null;
  }
}

export function storedNames(area) {
  try {
    return Object.keys(window[area]);
  } catch {
    return [];
  }
}

/** Says whether it was done. */
export function writeStored(area, name, value) {
  try {
    if (value) window[area].setItem(name, JSON.stringify(value));
    else window[area].removeItem(name);
    return true;
  } catch {
    if (value) complain("notStored");
    return false;
  }
}
