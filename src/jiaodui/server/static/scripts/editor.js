// The text area. Typing and input methods stay the browser's own; undoing is the page's.
import { difference } from "./spans.js";

const BURST_MS = 1500;

export class Editor {
  composing = false;
  #area;
  #last = null;
  #selection = [0, 0];

  /** `on` hears of `typed(text, caret, fresh)`, `composing()`, `undo()` and `redo()`. */
  constructor(area, on) {
    this.#area = area;
    area.addEventListener("beforeinput", (event) => {
      if (event.inputType.startsWith("history")) {
        event.preventDefault();
        on[event.inputType === "historyUndo" ? "undo" : "redo"]();
      }
      this.#selection = [area.selectionStart, area.selectionEnd];
    });
    area.addEventListener("input", (event) => on.typed(area.value, area.selectionEnd, this.#startsBurst(event)));
    area.addEventListener("compositionstart", () => {
      this.composing = true;
      on.composing();
    });
    area.addEventListener("compositionend", () => {
      this.composing = false;
      if (this.#last) this.#last.composing = false;
      on.typed(area.value, area.selectionEnd, false);
    });
  }

  /** One undo takes back a burst: typing or deleting, never both, in one place and without a pause. */
  #startsBurst({ inputType = "", data, timeStamp }) {
    const last = this.#last, [from, to] = this.#selection;
    const isKey = /^insert(LineBreak|CompositionText)$/.test(inputType) || (inputType === "insertText" && data?.length <= 2);
    const sort = isKey ? "type" : /^delete\w+ward$/.test(inputType) && "delete";
    this.#last = { sort, timeStamp, caret: this.#area.selectionEnd, composing: this.composing };
    if (last?.composing) return false;
    return !(sort && last?.sort === sort && from === to && from === last.caret && timeStamp - last.timeStamp < BURST_MS);
  }

  get hasFocus() { return document.activeElement === this.#area; }

  get caret() { return this.#area.selectionStart; }

  get hasSelection() { return this.#area.selectionStart !== this.#area.selectionEnd; }

  /** Shows a change that was not typed. */
  show(text, caret) {
    if (this.#area.value === text) return;
    const { start, end, inserted } = difference(this.#area.value, text);
    this.#area.setRangeText(inserted, start, end);
    if (this.hasFocus) this.#area.setSelectionRange(caret, caret);
    this.endBurst();
  }

  endBurst() { this.#last = null; }

  focus(caret) {
    this.#area.setSelectionRange(caret, caret);
    this.#area.focus({ preventScroll: true });
  }
}
