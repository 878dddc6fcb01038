// The text being proofread: its findings, what the user has dismissed, and the way back. Offsets are UTF-16.
const UNDO_STEPS = 200;

export class Draft {
  #past = [];
  #future = [];

  constructor(words) {
    this.state = { text: "", findings: [], ignored: [], words };
  }

  /** A step that is not `fresh` joins the one before, so that a burst of typing is undone at once. */
  #step(change, fresh = true) {
    if (fresh) this.#past = [...this.#past.slice(-UNDO_STEPS), this.state];
    this.#future = [];
    this.state = { ...this.state, ...change };
  }

  get canUndo() { return this.#past.length > 0; }

  undo() { this.#travel(this.#past, this.#future); }

  redo() { this.#travel(this.#future, this.#past); }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.state);
    this.state = from.pop();
  }

  #splice(start, end, inserted, fresh) {
    const { text, findings, ignored } = this.state;
    const growth = inserted.length - (end - start);
    const moved = (spans) => spans
      .filter((span) => (span.end <= start || span.start >= end) && (span.start !== start || span.end !== end))
      .map((span) => span.start < end ? span : { ...span, start: span.start + growth, end: span.end + growth });
    const changed = text.slice(0, start) + inserted + text.slice(end);
    this.#step({ text: changed, findings: moved(findings), ignored: moved(ignored) }, fresh);
  }

  type(text, fresh) {
    const old = this.state.text;
    const shorter = Math.min(old.length, text.length);
    let head = 0, tail = 0;
    while (head < shorter && old[head] === text[head]) head++;
    while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    this.#splice(head, old.length - tail, text.slice(head, text.length - tail), fresh);
  }

  accept(finding, replacement = finding.replacement, fresh = true) {
    this.#splice(finding.start, finding.end, replacement, fresh);
  }

  acceptAll() {
    [...this.state.findings].reverse().forEach((finding, index) => this.accept(finding, undefined, index === 0));
  }

  ignore(finding) {
    const { findings, ignored } = this.state;
    this.#step({ findings: findings.filter((other) => other !== finding), ignored: [...ignored, finding] });
  }

  protect(word) {
    const { findings, words } = this.state;
    this.#step({ findings: findings.filter(({ term }) => term !== word), words: [...new Set([...words, word])] });
  }

  unprotect(word) {
    this.#step({ words: this.state.words.filter((other) => other !== word) });
  }

  /** Takes the server's edits of the present text, whose offsets count code points. */
  receive(edits) {
    const at = [0];
    for (const char of this.state.text) at.push(at.at(-1) + char.length);
    const ignored = new Set(this.state.ignored.map(({ start }) => start));
    const findings = edits.map((edit) => ({ ...edit, start: at[edit.start], end: at[edit.end] }));
    this.state = { ...this.state, findings: findings.filter(({ start }) => !ignored.has(start)) };
  }
}
