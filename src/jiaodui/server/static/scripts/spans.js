// Stretches of a text, `{ start, end }`. Offsets count UTF-16 code units.
export const isNote = ({ original, replacement }) => original === replacement;
/** Neither a note, nor an edit that would damage its file. */
export const isChange = (finding) => !isNote(finding) && finding.writable !== false;
export const inOrder = (a, b) => a.start - b.start || a.end - b.end;

/** The index of the first item that passes a test which all later items pass too. */
export function firstWhere(items, test) {
  let low = 0, high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) (groups.get(keyOf(item)) ?? groups.set(keyOf(item), []).get(keyOf(item))).push(item);
  return groups;
}

/** Gives a test of whether a finding stands in the way of one of these. Two that add or remove words may mend one fault. */
export function clashWith(findings) {
  const edits = findings.filter((one) => !isNote(one)).sort(inOrder);
  const rewords = ({ original, replacement }) => original.length !== replacement.length;
  return (finding) => {
    for (let at = firstWhere(edits, ({ end }) => end >= finding.start); !isNote(finding) && edits[at]?.start <= finding.end; at++) {
      if (rewords(finding) || rewords(edits[at]) || (edits[at].start < finding.end && finding.start < edits[at].end)) return true;
    }
    return false;
  };
}

/** The one change that makes `text` of `old`. Where a character repeats, the caret tells which was typed. */
export function difference(old, text, caret = 0) {
  const shorter = Math.min(old.length, text.length);
  const endsAlike = () => old[old.length - 1 - tail] === text[text.length - 1 - tail];
  let head = 0, tail = 0;
  while (tail < Math.min(shorter, text.length - caret) && endsAlike()) tail++;
  while (head + tail < shorter && old[head] === text[head]) head++;
  while (head + tail < shorter && endsAlike()) tail++;
  return { start: head, end: old.length - tail, inserted: text.slice(head, text.length - tail) };
}

/** Makes sorted changes to a text. Gives the new text, and a function that carries findings over to it. */
export function splice(text, changes) {
  const pieces = [], growth = [0];
  let done = 0;
  for (const { start, end, inserted } of changes) {
    pieces.push(text.slice(done, start), inserted);
    growth.push(growth.at(-1) + inserted.length - (end - start));
    done = end;
  }
  function carry(span) {
    const first = firstWhere(changes, ({ start, end }) => end > span.start || (start === span.start && end === span.end));
    const last = firstWhere(changes, ({ start, end }) => start >= span.end && !(start === span.start && end === span.end));
    // A note on a sentence outlives a correction inside it; any other finding that is touched is void.
    const isInside = ({ start, end }) => span.start <= start && end <= span.end && end - start < span.end - span.start;
    if (last > first && !(isNote(span) && changes.slice(first, last).every(isInside))) return [];
    return growth[first] || growth[last] ? { ...span, start: span.start + growth[first], end: span.end + growth[last] } : span;
  }
  return { text: pieces.join("") + text.slice(done), carry, growth };
}

/** Turns the server's offsets in `text`, which count code points, into ours. */
export function unitsIn(text) {
  const wide = [...text.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map(({ index }, before) => index - before);
  return (point) => point + firstWhere(wide, (at) => at >= point);
}
