// What a typed draft and a file have in common: findings, the user's decisions about them, and the way back.
import { SENSITIVITIES } from "./choices.js";
import { clashWith, difference, inOrder, isNote, unitsIn } from "./spans.js";

const UNDO_STEPS = 200;
let lastId = 0;

export const withId = (finding) => ({ ...finding, id: ++lastId });
export const isLlms = ({ rule }) => rule.startsWith("llm.");
export const identity = ({ start, end, rule, replacement }) => `${start} ${end} ${rule} ${replacement}`;

/** The server's findings in `text`, at our offsets. Two marks that go together get one `pair`. */
export function placer(text, { offset = 0, language, answer = "" }) {
  const at = unitsIn(text);
  return ({ partner, ...found }) => ({
    ...found, language, start: offset + at(found.start), end: offset + at(found.end),
    ...(partner && { pair: `${answer} ${found.start + Math.min(partner, 0)}` }),
  });
}

/** Of a pair of marks, only the first is listed. It has the second as its `mate`. */
export function paired(findings) {
  const firsts = new Map();
  return findings.flatMap((finding) => {
    if (!finding.pair) return finding;
    if (!firsts.has(finding.pair)) return firsts.set(finding.pair, { ...finding }).get(finding.pair);
    firsts.get(finding.pair).mate = finding;
    return [];
  });
}

export const unpaired = (findings) => findings.flatMap(({ mate, ...first }) =>
  (mate ? [first, { ...mate, ...(first.chosen !== undefined && { chosen: mate.chosen ?? mate.replacement }) }] : first));

/** What turning `old` into `wanted` does to the text, however wide a span it is given for. */
function correction({ start, rule }, old, wanted) {
  if (old === wanted) return `${start} ${rule} ${old}`;
  const change = difference(old, wanted);
  return `${start + change.start} ${start + change.end} ${change.inserted}`;
}

export class Review {
  text = "";
  /**
   * The model is less suspicious of a clean text, so each correction could make it drop findings elsewhere, and the
   * LLM reads only when asked. So theirs have `stands`, the lowest sensitivity that showed them, and outlast a check.
   */
  findings = [];
  /** Findings that were ignored, or accepted with their `chosen` text. */
  decided = [];
  activeId = null;
  /** The finding that was open last. */
  visitedId = null;
  caret = 0;
  /** The choices that the findings were made under. */
  basis = "";
  /** Whether the findings come from pieces, and the whole text may yet overrule them. */
  partial = true;
  /** `waiting`, `checking`, `done` or `failed`. */
  phase = "waiting";
  share = 0;
  problem = null;
  /** The LLM's reading, once it is asked for: see llm.js. */
  reading = null;
  #past = [];
  #future = [];

  /** What outlasts the page. */
  get stored() { return { decided: this.decided, findings: this.findings.filter(({ stands, stale }) => stands && !stale) }; }

  load({ decided = [], findings = [] }) {
    this.reading?.job?.abort();
    Object.assign(this, { decided: decided.map(withId), findings: findings.map(withId), activeId: null, partial: true, reading: null });
    this.#past = [];
    this.#future = [];
  }

  /** What the text has in a decision's place. */
  standsFor(decision) { return decision.original; }

  /** The findings that await a decision. One settles only the corrections that its card offered. */
  get open() {
    const settled = new Set(this.decided.flatMap((decision) => {
      const old = this.standsFor(decision), offered = [decision.replacement, ...(decision.alternatives ?? [])];
      return [...offered, ...(old === decision.original ? [] : [decision.original])].map((wanted) => correction(decision, old, wanted));
    }));
    return settled.size ? this.findings.filter((one) => !settled.has(correction(one, one.original, one.replacement))) : this.findings;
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

  decide(findings) { this.step({ decided: [...this.decided, ...unpaired(findings).map(withId)].sort(inOrder) }); }

  reopen({ id, mate }) { this.step({ decided: this.decided.filter((other) => other.id !== id && other.id !== mate?.id) }); }

  /** Findings of another sensitivity or profile must not pass for this one's. */
  rebase(basis) {
    if (basis === this.basis) return;
    Object.assign(this, { basis, findings: this.findings.filter(({ stands }) => stands), partial: true, activeId: null });
  }

  /** Replaces the findings that `isOutdated`. One that is found again keeps its id, and so its open card. */
  receive(found, isOutdated) {
    const earlier = new Map(this.findings.map((finding) => [identity(finding), finding]));
    const fresh = found.map((finding) => {
      const old = earlier.get(identity(finding));
      const stands = SENSITIVITIES.find((level) => level === finding.stands || (level === old?.stands && !old.stale));
      // Where the LLM would mend a fault otherwise, its way is an alternative that no later check knows of.
      const second = old?.reread && !old.stale && { reread: old.reread, ...old.reread };
      return { ...finding, ...second, stands, id: old?.id ?? ++lastId };
    });
    const renewed = new Set(fresh.map(({ id }) => id));
    const isDisplaced = clashWith(found.filter((finding) => earlier.get(identity(finding))?.stale ?? !earlier.has(identity(finding))));
    const stays = (old) => !renewed.has(old.id) && (old.stands && !old.stale ? !isDisplaced(old) : !isOutdated(old));
    this.findings = [...this.findings.filter(stays), ...fresh].sort(inOrder);
  }

  /** Takes the LLM's findings, and its alternatives to ours. A reading that `isWhole` replaces the one before. */
  receiveReading(found, { isWhole, sensitivity }) {
    const fresh = new Map(found.map((one) => [identity(one), one]));
    this.findings = this.findings.flatMap((one) => {
      const again = fresh.get(identity(one));
      if (isLlms(one)) return again || !isWhole ? one : [];
      if (!again?.alternatives.length || again.alternatives[0] === one.alternatives[0]) return one;
      const reread = { alternatives: again.alternatives, readings: again.readings };
      return { ...one, ...reread, reread, stands: one.stands ?? sensitivity };
    });
    this.receive(found.filter(isLlms).map((one) => ({ ...one, stands: SENSITIVITIES[0] })), () => false);
  }

  /** Adds those that are new, and in the way of none that is here. */
  admit(found) {
    const present = new Set(this.findings.map(identity)), clashes = clashWith(this.findings);
    const added = found.filter((finding) => !present.has(identity(finding)) && !clashes(finding));
    this.findings = [...this.findings, ...added.map(withId)].sort(inOrder);
  }
}
