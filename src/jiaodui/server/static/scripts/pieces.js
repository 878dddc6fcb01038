// Checks a draft. A long one goes in growing pieces, the visible part first, and then once as a whole: the
// server remembers each sentence, so that last pass is quick, and in it the rules and the model see everything.
import { placer } from "./review.js";
import { sentencesOf } from "./sentences.js";
import { post } from "./server.js";
import { firstWhere, unitsIn } from "./spans.js";
import { newId } from "./storage.js";

const lengthOf = (sentences) => sentences.reduce((sum, { words }) => sum + words.length, 0);

/** From `sentences[first]` on, as many as `fits`, and one at least. Gives the index after them. */
function reach(sentences, first, fits) {
  let last = first + 1;
  while (last < sentences.length && fits(sentences[last])) last++;
  return last;
}

/** `shown` is the index of the sentence at the top of the window. */
function nextPiece(sentences, isNew, shown, { characters, context }, limit) {
  const ahead = sentences.findIndex((sentence, at) => at >= shown && isNew(sentence));
  const first = ahead < 0 ? sentences.findIndex(isNew) : ahead;
  const { start } = sentences[first];
  const last = reach(sentences, first, ({ end }) => end - start <= Math.min(characters, limit));
  const { end } = sentences[last - 1];
  const earliest = Math.max(start - context, end - limit);
  let lead = first;
  while (lead && !isNew(sentences[lead - 1]) && sentences[lead - 1].start >= earliest) lead--;
  return { from: sentences[lead].start, start, least: sentences[first].end, end, sentences: sentences.slice(first, last) };
}

/** The whole text or, past the server's limit, as few blocks as that allows. */
function* blocks(sentences, limit) {
  for (let first = 0, last; first < sentences.length; first = last) {
    const { start } = sentences[first];
    last = reach(sentences, first, ({ end }) => end - start <= limit);
    yield { start, end: sentences[last - 1].end };
  }
}

/** `visible` gives the offset at the top of the window. A change to the draft must abort `signal`. */
export async function checkDraft(draft, { choices, setup, signal, visible, onProgress }) {
  const { text } = draft, { asked } = choices;
  const sentences = sentencesOf(text);
  const isNew = ({ words }) => !draft.known.has(words);
  const left = () => lengthOf(sentences.filter(isNew));

  async function ask(path, start, end, order, workMs) {
    const sent = text.slice(start, end);
    const body = JSON.stringify({ text: sent, ...asked, ...order });
    const answer = await post(path, { body, signal, extraMs: workMs + 0.3 * sent.length, read: (whole) => whole.json() });
    const found = [...answer.edits, ...answer.notes].map(placer(sent, { offset: start, language: asked.language, answer: newId() }));
    return { found, reached: answer.end === undefined ? end : start + unitsIn(sent)(answer.end) };
  }

  for (let number = 0; left() > setup.too_short_for_pieces; number++) {
    Object.assign(draft, { partial: true, share: 1 - left() / text.length });
    onProgress();
    const top = visible(), shown = firstWhere(sentences, ({ end }) => end > top);
    // Whoever has scrolled to unchecked text is waiting for it, so the pieces start short again.
    if (sentences[shown] && isNew(sentences[shown])) number = 0;
    const size = setup.piece_sizes[number] ?? setup.piece_sizes.at(-1), { seconds } = size;
    const piece = nextPiece(sentences, isNew, shown, size, setup.max_characters);
    const least = [...text.slice(piece.from, piece.least)].length;
    const { found, reached } = await ask("page/piece", piece.from, piece.end, { least, seconds }, 1000 * seconds);
    const isOfPiece = ({ start, rule }) => piece.start <= start && start < reached && !setup.rule(rule)?.whole_text;
    draft.receive(found.filter(isOfPiece), isOfPiece);
    for (const { words, end } of piece.sentences) if (end <= reached) draft.known.add(words);
    draft.share = 1 - left() / text.length;
    onProgress();
  }
  const answers = [];
  for (const { start, end } of blocks(sentences, setup.max_characters)) answers.push(await ask("v1/check", start, end, {}, 10 * left()));
  const standing = (finding) => (setup.rule(finding.rule)?.by_model ? { ...finding, stands: asked.sensitivity } : finding);
  draft.receive(answers.flatMap(({ found }) => found.map(standing)), () => true);
  draft.known = new Set(sentences.map(({ words }) => words));
}
