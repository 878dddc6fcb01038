// A file under review. Its text stands as it is; the decisions go to the server only for a download.
import { Review, identity, placer, unpaired } from "./review.js";
import { eachLine, postFile } from "./server.js";
import { inOrder, isChange, isNote } from "./spans.js";

const CONTEXT = 12;

/** The characters of a span and the gaps between them. */
const claims = ({ start, end }) =>
  (start === end ? [2 * start] : Array.from({ length: 2 * (end - start) - 1 }, (_, step) => 2 * start + 1 + step));

/** Where `words` stands nearest to an offset, or -1. */
function nearest(text, words, offset) {
  const below = text.lastIndexOf(words, offset), above = text.indexOf(words, offset);
  return below < 0 || (above >= 0 && above - offset < offset - below) ? above : below;
}

/** Another version may read more or less of a file, so a stored decision is found again by the words around it. */
function anchored(decisions, text) {
  let drift = 0;
  return decisions.flatMap((decision) => {
    const { original, term = "", context } = decision, expected = decision.start + drift, inTerm = term.indexOf(original);
    const hasOnlyTerm = !context && inTerm >= 0 && !text.startsWith(original, expected);
    const [before, after] = context ?? (hasOnlyTerm ? [term.slice(0, inTerm), term.slice(inTerm + original.length)] : ["", ""]);
    const found = nearest(text, before + original + after, expected - before.length), start = found + before.length;
    if (found < 0) return [];
    drift = start - decision.start;
    if (!drift) return decision;
    const point = [...text.slice(0, start)].length;
    return { ...decision, start, end: start + original.length, points: [point, point + [...original].length] };
  }).sort(inOrder);
}

export class FileReview extends Review {
  /** How a download shows what was accepted: `tracked`, `highlighted` or `written`. */
  marking = "written";
  /** What the server could not read, or read only in part. */
  warnings = [];
  /** The decisions that the last download held. */
  downloaded = null;
  /** The text as the server reads it. */
  #prose = "";

  constructor({ id, name, content, ...stored }) {
    super();
    Object.assign(this, { id, name, content });
    this.load(stored);
  }

  /** Two changes cannot be written in one place. */
  get open() {
    if (!this.text) return [];
    const taken = new Set(this.accepted.filter(isChange).flatMap(claims));
    return super.open.filter((finding) => isNote(finding) || !claims(finding).some((claim) => taken.has(claim)));
  }

  /** What cannot be written becomes a comment, where the format has them. */
  canAccept(finding) { return this.marking !== "written" || isChange(finding); }

  get accepted() { return this.decided.filter(({ chosen }) => chosen !== undefined); }

  accept(findings) { this.decide(findings); }

  #send(path, order, options) { return postFile(path, { name: this.name, ...order }, this.content, options); }

  #open(text, marking) {
    if (!this.text) Object.assign(this, { decided: anchored(this.decided, text), findings: anchored(this.findings, text) });
    this.#prose = text;
    // Each stand-in is as long as what it stands for.
    Object.assign(this, { marking, text: text.replaceAll("\ufffc", "□").replaceAll("\r\n", " \n").replaceAll("\r", "\n") });
  }

  /** A finding keeps the server's offsets for the download, and the words around it for another version's sake. */
  #placed(findings, { language }) {
    const text = this.#prose;
    return findings.map(placer(text, { language })).map((one, at) => ({
      ...one,
      context: [text.slice(Math.max(0, one.start - CONTEXT), one.start), text.slice(one.end, one.end + CONTEXT)],
      points: [findings[at].start, findings[at].end],
    }));
  }

  async check({ choices: { asked }, signal, onProgress }) {
    const take = ({ text, marking, span, findings, share, warnings }) => {
      if (text !== undefined) this.#open(text, marking);
      if (findings) this.receive(this.#placed(findings, asked), ({ points: [start] }) => span[0] <= start && start < span[1]);
      Object.assign(this, { share, warnings: warnings ?? this.warnings });
      onProgress();
    };
    await this.#send("page/review", { ...asked, early: this.partial }, { signal, read: eachLine(take, signal) });
  }

  async reread(asked, send) { return this.#placed(await send({ name: this.name }, this.content), asked); }

  /** The accepted findings as the last check gave them, and so in the page's present language. */
  get toWrite() {
    const latest = new Map(this.findings.map((finding) => [identity(finding), finding]));
    return this.accepted.map((decision) => ({ ...decision, ...latest.get(identity(decision)) }));
  }

  /** `wanted` is `file`, with these findings put in, or `errata`, a sheet that lists them. */
  fetch(wanted, findings, voice) {
    const edits = unpaired(findings).sort(inOrder).map((finding) => {
      const { points: [start, end], original, replacement, chosen, kind, rule, confidence } = finding;
      return { start, end, original, replacement: chosen ?? replacement, kind, rule, message: voice.reason(finding), confidence };
    });
    return this.#send("page/download", { wanted, edits, language: voice.language }, { read: (answer) => answer.blob() });
  }
}
