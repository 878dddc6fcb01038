// The text that the user types or pastes. Accepting a finding changes it.
import { Review, withId } from "./review.js";
import { difference, inOrder, splice } from "./spans.js";

export class Draft extends Review {
  /** Sentences that the server has read, and so answers for from memory. */
  known = new Set();
  /** The choices of the last whole check, as JSON. */
  asked = "";

  constructor({ text = "", decided = [], caret = 0 } = {}) {
    super();
    Object.assign(this, { text, caret, decided: decided.map(withId) });
  }

  snapshot() {
    const { text, findings, basis, asked, partial } = this;
    return { ...super.snapshot(), text, findings, basis, asked, partial };
  }

  restore(snapshot) {
    const { basis } = this;
    super.restore(snapshot);
    super.rebase(basis);
  }

  rebase(basis) {
    if (basis !== this.basis) this.known = new Set();
    super.rebase(basis);
  }

  #spliced(changes) {
    const { text, carry, growth } = splice(this.text, changes);
    return [{ text, findings: this.findings.flatMap(carry), decided: this.decided.flatMap(carry) }, growth];
  }

  type(text, caret, fresh) {
    const [change] = this.#spliced([difference(this.text, text, caret)]);
    this.step({ ...change, caret, activeId: null }, fresh);
  }

  erase() { this.step({ text: "", findings: [], decided: [], caret: 0, activeId: null }); }

  /** Each finding has its `chosen` text. */
  accept(findings) {
    const sorted = [...findings].sort(inOrder);
    const [change, growth] = this.#spliced(sorted.map(({ start, end, chosen }) => ({ start, end, inserted: chosen })));
    const made = sorted.map((one, at) => withId({ ...one, start: one.start + growth[at], end: one.end + growth[at + 1] }));
    const before = sorted.filter(({ end }) => end <= this.caret).length;
    this.step({ ...change, decided: [...change.decided, ...made].sort(inOrder), caret: this.caret + growth[before] });
  }

  reopen(decision) {
    const { chosen, ...finding } = decision;
    if (chosen === undefined) return super.reopen(decision);
    const [change] = this.#spliced([{ start: finding.start, end: finding.end, inserted: finding.original }]);
    const back = withId({ ...finding, end: finding.start + finding.original.length });
    this.step({ ...change, findings: [...change.findings, back].sort(inOrder) });
  }
}
