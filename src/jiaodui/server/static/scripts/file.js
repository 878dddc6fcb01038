// A file under review. Its text stands as it is; the decisions go to the server only for a download.
import { Review, withId } from "./review.js";
import { Problem, lines, post } from "./server.js";
import { isChange, unitsIn } from "./spans.js";

/** Time to send a file and to open it, at 100 KB a second. */
const MS_PER_BYTE = 0.01;

export class FileReview extends Review {
  tracksChanges = false;
  /** What the server could not read, or read only in part. */
  warnings = [];
  /** The decisions that the last download held. */
  downloaded = null;

  constructor({ id, name, content, decided = [] }) {
    super();
    Object.assign(this, { id, name, content, decided: decided.map(withId) });
  }

  /** What cannot be written becomes a comment, where the format has them. */
  canAccept(finding) { return this.tracksChanges || isChange(finding); }

  get accepted() { return this.decided.filter(({ chosen }) => chosen !== undefined); }

  accept(findings) { this.decide(findings); }

  /** The request's first line is JSON, which an address would have no room for; the file follows. */
  #send(path, order, options) {
    const body = new Blob([JSON.stringify({ name: this.name, ...order }), "\n", this.content]);
    return post(path, { ...options, body, extraMs: MS_PER_BYTE * body.size });
  }

  async check({ choices, signal, onProgress }) {
    let at;
    const take = ({ text, tracks_changes, span, findings, share, warnings, status, detail }) => {
      if (status) throw Problem.of(status, detail);
      if (text !== undefined) {
        // Each stand-in is as long as what it stands for.
        this.text = text.replaceAll("\ufffc", "□").replaceAll("\r\n", " \n").replaceAll("\r", "\n");
        this.tracksChanges = tracks_changes;
        at = unitsIn(text);
      }
      if (findings) {
        const placed = findings.map((one) => ({ ...one, points: [one.start, one.end], start: at(one.start), end: at(one.end) }));
        this.receive(placed, ({ points: [start] }) => span[0] <= start && start < span[1]);
      }
      this.share = share ?? this.share;
      this.warnings = warnings ?? this.warnings;
      onProgress();
    };
    const read = async (answer, onLife) => {
      for await (const event of lines(answer, onLife)) {
        signal.throwIfAborted();
        take(event);
        if (event.finished) return;
      }
      throw new Problem("offline");
    };
    await this.#send("page/review", { ...choices.asked, early: this.partial }, { signal, read });
  }

  /** `wanted` is `file`, with these findings put in, or `errata`, a sheet that lists them. */
  fetch(wanted, findings, language) {
    const edits = findings.map(({ points: [start, end], original, replacement, chosen, kind, rule, message, confidence }) =>
      ({ start, end, original, replacement: chosen ?? replacement, kind, rule, message, confidence }));
    return this.#send("page/download", { wanted, edits, language }, { read: (answer) => answer.blob() });
  }
}
