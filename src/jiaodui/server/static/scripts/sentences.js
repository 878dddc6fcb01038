// A finding or a decision belongs to its sentence, and goes where that goes.
import { firstWhere, grouped, inOrder } from "./spans.js";

const SENTENCE = /[^。！？!?\n]{1,500}[。！？!?]*[”’」』）)]*\n*|[。！？!?\n]+/gu;
const MOST_STRAYS = 2000;

export const sentencesOf = (text, offset = 0) =>
  [...text.matchAll(SENTENCE)].map(({ 0: words, index }) => ({ words, start: offset + index, end: offset + index + words.length }));

/** A new line after a sentence does not change it. */
const bare = (text, from, to) => sentencesOf(text.slice(from, to), from)
  .map(({ words, start }) => ({ words: words.replaceAll("\n", ""), start }))
  .map(({ words, start }) => ({ words, start, end: start + words.length }))
  .filter(({ words }) => words);

const moved = (span, distance) => (distance ? { ...span, start: span.start + distance, end: span.end + distance } : span);

/** How far each old sentence has moved, if it is still there, and the sentences that are new, by their words. */
function match(before, after, change, growth) {
  const unclaimed = new Map(after.map((sentence) => [sentence.start, sentence])), moves = new Map();
  for (const sentence of before) {
    const distance = sentence.end <= change.start ? 0 : sentence.start >= change.end ? growth : NaN;
    if (unclaimed.get(sentence.start + distance)?.words !== sentence.words) continue;
    moves.set(sentence, distance);
    unclaimed.delete(sentence.start + distance);
  }
  const fresh = grouped(unclaimed.values(), ({ words }) => words);
  for (const sentence of before) {
    const twin = !moves.has(sentence) && fresh.get(sentence.words)?.shift();
    if (twin) moves.set(sentence, twin.start - sentence.start);
  }
  return { moves, fresh };
}

/**
 * Gives a function that takes spans from `old` to `text`. Those whose sentence has changed are `lost`, and join the
 * `strays`, which are `kept` again when the sentence returns, as after a cut and a paste.
 */
export function follower(old, text, change) {
  const growth = text.length - old.length;
  const from = old.slice(0, change.start).lastIndexOf("\n") + 1, to = (old.indexOf("\n", change.end) + 1 || old.length + 1) - 1;
  const before = bare(old, from, to), { moves, fresh } = match(before, bare(text, from, to + growth), change, growth);
  const holds = ({ start, end }, covered) => text.slice(start, end) === covered;

  return (spans, earlierStrays = []) => {
    const kept = [], lost = [], strays = [], returned = new Map();
    for (const stray of earlierStrays) {
      const home = fresh.get(stray.words)?.[0], span = home && moved(stray.span, home.start);
      if (span && holds(span, stray.covered)) returned.set(`${span.start} ${span.end} ${span.rule}`, span);
      else strays.push(stray);
    }
    for (const span of spans) {
      if (span.end < from || span.start > to) {
        kept.push(moved(span, span.start > to ? growth : 0));
        continue;
      }
      // A gap between two sentences goes with the first.
      const sentence = before[firstWhere(before, ({ end }) => end > span.start - (span.start === span.end))];
      const covered = old.slice(span.start, span.end), there = moves.has(sentence) && moved(span, moves.get(sentence));
      if (there && holds(there, covered)) kept.push(there);
      else {
        lost.push(span);
        if (sentence) strays.push({ words: sentence.words, covered, span: moved(span, -sentence.start) });
      }
    }
    return { kept: [...kept, ...returned.values()].sort(inOrder), lost, strays: strays.slice(-MOST_STRAYS) };
  };
}
