// The text that the user types or pastes. Accepting a finding changes it.
import { Review, isLlms, placer, unpaired, withId } from "./review.js";
import { follower } from "./sentences.js";
import { difference, inOrder, isNote, splice } from "./spans.js";

const NO_STRAYS = { decided: [], findings: [] };
/** No check finds the LLM's findings again, so one outlasts typing in its sentence, unless that comes this near. */
const LLM_REACH = 6;

/** Gives a function that takes findings from `old` to `text`, as a `follower` does. It keeps more of the LLM's. */
function findingsFollower(old, text, change) {
  const follow = follower(old, text, change), { carry } = splice(old, [change]);
  const isClear = (one) => isLlms(one) && (one.end + LLM_REACH <= change.start || change.end + LLM_REACH <= one.start);
  return (findings, strays) => {
    const { kept, lost, ...rest } = follow(findings, strays);
    return { ...rest, kept: [...kept, ...lost.filter(isClear).flatMap(carry)].sort(inOrder), lost: lost.filter((one) => !isClear(one)) };
  };
}

/** A note is known by its words, which a change inside it alters. */
const rewordedIn = (text) => (one) => {
  const words = isNote(one) && text.slice(one.start, one.end);
  return words ? { ...one, original: words, replacement: words } : one;
};

export class Draft extends Review {
  /** Sentences that the server has read, and so answers for from memory. */
  known = new Set();
  /** What belonged to sentences that have left the text. */
  strays = NO_STRAYS;
  /** While the LLM reads: for each change since it was sent the text, a function that takes findings over it. */
  #trail = null;

  get stored() { return { ...super.stored, text: this.text, caret: this.caret }; }

  load({ text = "", caret = 0, ...stored }) {
    super.load(stored);
    Object.assign(this, { text, caret, strays: NO_STRAYS });
  }

  standsFor({ chosen, original }) { return chosen ?? original; }

  /** A finding is `stale` from a change to its sentence until the next check. */
  canAccept(finding) { return super.canAccept(finding) && !finding.stale && !finding.mate?.stale; }

  snapshot() {
    const { text, findings, strays, basis, partial } = this;
    return { ...super.snapshot(), text, findings, strays, basis, partial };
  }

  /** The way back is through the user's steps alone: what checks have found since then stays. */
  restore({ findings, basis, partial, ...snapshot }) {
    if (snapshot.text !== this.text) {
      const follow = findingsFollower(this.text, snapshot.text, difference(this.text, snapshot.text)), newer = follow(this.findings).kept;
      this.#rewritten(follow);
      this.findings = basis === this.basis ? findings : findings.filter(({ stands }) => stands);
      this.partial = partial || basis !== this.basis;
      this.admit(newer.filter(({ stale }) => !stale));
    }
    super.restore(snapshot);
  }

  rebase(basis) {
    if (basis !== this.basis) this.known = new Set();
    super.rebase(basis);
  }

  type(text, caret, fresh) {
    const change = difference(this.text, text, caret), follow = findingsFollower(this.text, text, change);
    const decided = follow(this.decided, this.strays.decided), found = follow(this.findings, this.strays.findings);
    this.#rewritten(follow);
    const returned = new Set(found.kept.map(({ id }) => id)), broken = new Set(found.lost.map(({ pair }) => pair));
    const untouched = found.lost.filter(({ id }) => !returned.has(id)).flatMap(splice(this.text, [change]).carry).map(rewordedIn(text));
    const stale = (finding) => ({ ...finding, stale: true });
    const findings = [...found.kept.map((one) => (one.pair && broken.has(one.pair) ? stale(one) : one)), ...untouched.map(stale)];
    const strays = { decided: decided.strays, findings: found.strays.filter(({ span }) => span.stands && !span.stale) };
    this.step({ text, caret, findings: findings.sort(inOrder), decided: decided.kept, strays, activeId: null }, fresh);
  }

  #rewritten(follow) {
    this.#trail?.push((findings) => follow(findings).kept);
    if (this.reading) this.reading.isOutdated = true;
  }

  erase() {
    this.reading?.job?.abort();
    this.step({ text: "", findings: [], decided: [], strays: NO_STRAYS, caret: 0, activeId: null, reading: null });
  }

  /** The user may work on meanwhile. */
  async reread({ language }, send) {
    const { text } = this, trail = (this.#trail = []);
    try {
      const found = (await send({}, new Blob([text]))).map(placer(text, { language }));
      return trail.reduce((findings, over) => over(findings), found);
    } finally {
      if (this.#trail === trail) this.#trail = null;
    }
  }

  /** The page's own changes leave the rest of their sentences as decided or as found. */
  #spliced(changes) {
    const { text, carry, growth } = splice(this.text, changes);
    const over = (findings) => findings.flatMap(carry).map(rewordedIn(text));
    this.#trail?.push(over);
    return [{ text, findings: over(this.findings), decided: over(this.decided) }, growth];
  }

  /** Puts each finding's `words` in its place. Gives that step, and where the findings then are. */
  #put(findings, words) {
    const [change, growth] = this.#spliced(findings.map((one) => ({ start: one.start, end: one.end, inserted: one[words] })));
    const before = findings.filter(({ end }) => end <= this.caret).length;
    const put = findings.map((one, at) => withId({ ...one, start: one.start + growth[at], end: one.end + growth[at + 1] }));
    return [{ ...change, caret: this.caret + growth[before] }, put];
  }

  /** Each finding has its `chosen` text. */
  accept(findings) {
    const [change, made] = this.#put(unpaired(findings).sort(inOrder), "chosen");
    this.step({ ...change, decided: [...change.decided, ...made].sort(inOrder) });
  }

  reopen(decision) {
    if (decision.chosen === undefined) return super.reopen(decision);
    const [change, back] = this.#put(unpaired([decision]), "original");
    this.step({ ...change, findings: [...change.findings, ...back.map(({ chosen, ...finding }) => finding)].sort(inOrder) });
  }
}
