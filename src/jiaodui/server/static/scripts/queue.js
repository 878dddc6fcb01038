// The findings that the user works through: which are listed, in what order, and which comes next.
import { LONGEST_WORD } from "./choices.js";
import { isNote } from "./spans.js";

export const DECIDED = "decided";
export const NOTES = "notes";
/** In these families the same change of one character can be right in one word and wrong in the next. */
const BY_WORD = ["spelling", "grammar"];

export const familyOf = ({ rule }) => rule.split(".")[0];
const hangsOnWord = (finding) => finding.original.length < 2 && BY_WORD.includes(familyOf(finding));
const likeness = (one) => [one.rule, one.original, one.replacement, hangsOnWord(one) && one.term].join("\n");

/** Protecting a single character would hide mistakes in every word that has it. */
export const canProtect = ({ term, kind }) =>
  kind !== "punctuation" && /^[\p{L}\p{N}]{2,}$/u.test(term) && term.length <= LONGEST_WORD;

export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) (groups.get(keyOf(item)) ?? groups.set(keyOf(item), []).get(keyOf(item))).push(item);
  return groups;
}

export function openIn(review, choices) {
  const words = new Set(choices.protected), { rules } = choices;
  return review.open.filter(({ term, rule }) => !words.has(term) && rules[rule] !== false);
}

export class Queue {
  /** `filter` is a family, NOTES, DECIDED or nothing; one that leaves nothing to list is lifted. */
  constructor(review, choices, filter) {
    this.review = review;
    this.open = openIn(review, choices);
    const families = grouped(this.open, familyOf);
    const known = Object.keys(choices.setup?.families ?? {});
    const ordered = [...families].sort(([a], [b]) => known.indexOf(a) - known.indexOf(b));
    const others = [[NOTES, this.open.filter(isNote)], [DECIDED, review.decided]];
    this.groups = new Map([...ordered, ...others].filter(([, findings]) => findings.length));
    this.filter = this.groups.has(filter) ? filter : null;
    this.isGrouped = choices.grouped && !this.filter;
    this.listed = this.groups.get(this.filter) ?? (this.isGrouped ? ordered.flatMap(([, findings]) => findings) : this.open);
    this.active = this.listed.find(({ id }) => id === review.activeId);
  }

  get acceptable() { return this.filter === DECIDED ? [] : this.listed.filter((one) => !isNote(one) && this.review.canAccept(one)); }

  alike(finding) {
    const wanted = likeness(finding);
    return this.open.filter((other) => likeness(other) === wanted);
  }

  /** One step from the open finding or, if none is open, from the caret. It wraps round. */
  beside(direction, caret) {
    const { listed, active } = this;
    if (active) return listed.at((listed.indexOf(active) + direction) % listed.length);
    if (direction > 0) return listed.find(({ start }) => start >= caret) ?? listed[0];
    return listed.findLast(({ start }) => start < caret) ?? listed.at(-1);
  }

  /** The ids that follow a finding, of which the first that is left takes its place. */
  after(finding) { return this.listed.slice(this.listed.indexOf(finding) + 1).map(({ id }) => id); }
}
