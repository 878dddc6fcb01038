// The findings that the user works through: which are listed, in what order, and which comes next.
import { LONGEST_WORD, SENSITIVITIES } from "./choices.js";
import { isLlms, paired } from "./review.js";
import { grouped, isNote } from "./spans.js";

export const DECIDED = "decided";
export const NOTES = "notes";
/** In these families the same change of one character can be right in one word and wrong in the next. */
const BY_WORD = ["spelling", "grammar", "llm"];

export const familyOf = ({ rule }) => rule.split(".")[0];
const hangsOnWord = (finding) => finding.original.length < 2 && BY_WORD.includes(familyOf(finding));
const likeness = (one) => [one.rule, one.original, one.replacement, hangsOnWord(one) && one.term].join("\n");

/** Protecting a single character would hide mistakes in every word that has it. */
export const canProtect = ({ term, kind, rule }) =>
  kind !== "punctuation" && rule !== "llm.note" && /^[\p{L}\p{N}]{2,}$/u.test(term) && term.length <= LONGEST_WORD;

/** Gives a test of whether a span of the text touches one of the words. */
function touching(words, text) {
  const lengths = [...new Set([...words].map(({ length }) => length))];
  return ({ start, end }) => lengths.some((length) => {
    for (let from = Math.max(0, start - length + 1); from < end; from++) if (words.has(text.slice(from, from + length))) return true;
    return false;
  });
}

export function openIn(review, choices) {
  const words = new Set(choices.protected), { rules } = choices, isProtected = touching(words, review.text);
  const levels = SENSITIVITIES.slice(0, SENSITIVITIES.indexOf(choices.sensitivity) + 1);
  // One that stands may have been found under other choices.
  const holds = (one) => !one.stands || (choices.setup && levels.includes(one.stands) && choices.isOn(one.rule) && !isProtected(one));
  return paired(review.open.filter((one) => !words.has(one.term) && rules[one.rule] !== false && holds(one)));
}

export class Queue {
  /** `filter` is a family, NOTES, DECIDED or nothing; one that leaves nothing to list is lifted. */
  constructor(review, choices, filter) {
    this.review = review;
    this.open = openIn(review, choices);
    const families = grouped(this.open, familyOf);
    const known = Object.keys(choices.setup?.families ?? {});
    const ordered = [...families].sort(([a], [b]) => known.indexOf(a) - known.indexOf(b));
    const others = [[NOTES, this.open.filter(isNote)], [DECIDED, paired(review.decided)]];
    this.groups = new Map([...ordered, ...others].filter(([, findings]) => findings.length));
    this.filter = this.groups.has(filter) ? filter : null;
    this.isGrouped = choices.grouped && !this.filter;
    this.listed = this.groups.get(this.filter) ?? (this.isGrouped ? ordered.flatMap(([, findings]) => findings) : this.open);
    this.active = this.listed.find(({ id }) => id === review.activeId);
  }

  /** What one click may accept. The LLM's corrections are among them only while they are listed alone. */
  get acceptable() {
    const isOffered = (one) => !isNote(one) && this.review.canAccept(one) && (!isLlms(one) || this.filter === familyOf(one));
    return this.filter === DECIDED ? [] : this.listed.filter(isOffered);
  }

  alike(finding) {
    const wanted = likeness(finding);
    return this.open.filter((other) => likeness(other) === wanted);
  }

  /** One step from the open finding or, if none is open, from the caret. It wraps round. */
  beside(direction, caret) {
    const { listed, review } = this;
    const from = this.active ?? (direction > 0 && listed.find(({ id, end }) => id === review.visitedId && end === caret));
    if (from) return listed.at((listed.indexOf(from) + direction) % listed.length);
    if (direction > 0) return listed.find(({ start }) => start >= caret) ?? listed[0];
    return listed.findLast(({ start }) => start < caret) ?? listed.at(-1);
  }

  /** The ids that follow a finding, of which the first that is left takes its place. */
  after(finding) { return this.listed.slice(this.listed.indexOf(finding) + 1).map(({ id }) => id); }
}
