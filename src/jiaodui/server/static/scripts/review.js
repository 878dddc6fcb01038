// What a typed draft and a file have in common: findings, the user's decisions about them, and the way back.
import { inOrder, isNote } from "./spans.js";

const UNDO_STEPS = 200;
let lastId = 0;

export const withId = (finding) => ({ ...finding, id: ++lastId });
const identity = ({ start, end, rule, replacement }) => `${start} ${end} ${rule} ${replacement}`;

/** What a finding occupies: its characters and the gaps between them. A note shares its place with others. */
function claims(finding) {
  const { start, end, rule } = finding;
  if (isNote(finding)) return [`${rule} ${start}`];
  return start === end ? [2 * start] : Array.from({ length: 2 * (end - start) - 1 }, (_, step) => 2 * start + 1 + step);
}

export class Review {
  text = "";
  findings = [];
  /** Findings that were ignored, or accepted with their `chosen` text. */
  decided = [];
  activeId = null;
  caret = 0;
  /** The choices that the findings were made under. */
  basis = "";
  /** Whether the findings come from pieces, and the whole text may yet overrule them. */
  partial = true;
  /** `waiting`, `checking`, `done` or `failed`. */
  phase = "waiting";
  share = 0;
  problem = null;
  #past = [];
  #future = [];

  /** The findings that await a decision. Nothing is proposed again where the user has decided. */
  get open() {
    const taken = new Set(this.decided.flatMap(claims));
    return this.findings.filter((finding) => !claims(finding).some((claim) => taken.has(claim)));
  }

  canAccept(finding) { return !isNote(finding); }

  get canUndo() { return this.#past.length > 0; }

  snapshot() { return { decided: this.decided, activeId: this.activeId, caret: this.caret }; }

  restore(snapshot) { Object.assign(this, snapshot); }

  /** A step that is not `fresh` joins the one before, so that a burst of typing is undone at once. */
  step(change, fresh = true) {
    if (fresh) this.#past = [...this.#past.slice(1 - UNDO_STEPS), this.snapshot()];
    this.#future = [];
    Object.assign(this, change);
  }

  undo() { this.#travel(this.#past, this.#future); }

  redo() { this.#travel(this.#future, this.#past); }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.snapshot());
    this.restore(from.pop());
  }

  ignore(findings) { this.decide(findings); }

  decide(findings) { this.step({ decided: [...this.decided, ...findings.map(withId)].sort(inOrder) }); }

  reopen(decision) { this.step({ decided: this.decided.filter((other) => other !== decision) }); }

  /** Findings of another sensitivity or profile must not pass for this one's. */
  rebase(basis) {
    if (basis !== this.basis) Object.assign(this, { basis, findings: [], partial: true, activeId: null });
  }

  /** Replaces the findings that `isOutdated`. One that is found again keeps its id, and so its open card. */
  receive(found, isOutdated) {
    const ids = new Map(this.findings.map((finding) => [identity(finding), finding.id]));
    const fresh = found.map((finding) => ({ ...finding, id: ids.get(identity(finding)) ?? ++lastId }));
    const renewed = new Set(fresh.map(({ id }) => id));
    this.findings = [...this.findings.filter((old) => !isOutdated(old) && !renewed.has(old.id)), ...fresh].sort(inOrder);
  }
}
