// Keeps the draft and every file checked under the present choices, and tries again when the server fails.
import { withdrawProtected } from "./own.js";
import { checkDraft } from "./pieces.js";
import { Problem, fetchSetup } from "./server.js";

const FILES_AT_ONCE = 2;
const FIRST_RETRY_MS = 2000;
const LAST_RETRY_MS = 30_000;

export class Checker {
  #jobs = new Map();
  #desk;

  /** `desk` has the `draft`, the `files` and the `choices`, tells what is `visible`, and can `draw`. */
  constructor(desk) { this.#desk = desk; }

  /** Drops any answer that is on its way. */
  stop(review) {
    const job = this.#jobs.get(review);
    clearTimeout(job?.timer);
    job?.abort();
    this.#jobs.delete(review);
  }

  restart(review, pauseMs = 0, failures = 0) {
    this.stop(review);
    if (review.refused) return;
    if (this.#desk.choices.setup) review.rebase(this.#desk.choices.basis);
    if (!failures) Object.assign(review, { phase: "waiting", problem: null, share: 0 });
    const job = Object.assign(new AbortController(), { failures, state: "paused" });
    job.timer = setTimeout(() => {
      job.state = "due";
      this.#startDue();
    }, pauseMs);
    this.#jobs.set(review, job);
  }

  restartAll(isWanted = () => true) {
    for (const review of [this.#desk.draft, ...this.#desk.files].filter(isWanted)) this.restart(review);
  }

  forget(review) {
    review.reading?.job?.abort();
    this.stop(review);
    this.#startDue();
  }

  #startDue() {
    const { draft, files, shown } = this.#desk;
    const stateOf = (review) => this.#jobs.get(review)?.state;
    for (const review of new Set([shown, draft, ...files])) {
      const hasRoom = review === draft || files.filter((file) => stateOf(file) === "running").length < FILES_AT_ONCE;
      if (stateOf(review) === "due" && hasRoom) this.#run(review, this.#jobs.get(review));
    }
  }

  async #run(review, job) {
    const { draft, choices, visible, draw } = this.#desk, { signal } = job;
    job.state = "running";
    if (!job.failures) review.phase = "checking";
    draw();
    try {
      choices.setup ??= await fetchSetup();
      signal.throwIfAborted();
      review.rebase(choices.basis);
      const onProgress = () => {
        if (review.share) Object.assign(review, { phase: "checking", problem: null });
        draw();
      };
      const task = { choices, setup: choices.setup, signal, visible, onProgress };
      await (review === draft ? checkDraft(review, task) : review.check(task));
      await withdrawProtected(review, task);
      Object.assign(review, { phase: "done", problem: null, partial: false });
      this.#jobs.delete(review);
      if (review === draft) this.#desk.saveSoon();
    } catch (problem) {
      if (signal.aborted) return;
      if (!(problem instanceof Problem)) reportError(problem);
      Object.assign(review, { phase: "failed", problem: problem instanceof Problem ? problem : new Problem("failed") });
      this.#jobs.delete(review);
      if (problem.mayPass) this.restart(review, Math.min(FIRST_RETRY_MS * 2 ** job.failures, LAST_RETRY_MS), job.failures + 1);
    }
    draw();
    this.#startDue();
  }
}
