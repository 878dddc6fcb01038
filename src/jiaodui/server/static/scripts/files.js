// Opening files, closing them, and downloading what was decided.
import { download } from "./dom.js";
import { FileReview } from "./file.js";
import { explain } from "./panels.js";
import { Problem, fetchSetup } from "./server.js";
import { newId } from "./storage.js";

function refused(name, reason) {
  return Object.assign(new FileReview({ id: newId(), name }), { refused: true, phase: "failed", problem: new Problem(reason) });
}

/** The file is copied at once: the browser's own handle dies when the file is saved again. */
async function reviewOf(file, isFolder, setup) {
  if (isFolder) return refused(file.name, "folder");
  if (!file.size) return refused(file.name, "empty");
  if (file.size > setup?.max_file_bytes) return refused(file.name, "tooLarge");
  const bytes = await file.arrayBuffer().catch(() => null);
  return bytes ? new FileReview({ id: newId(), name: file.name, content: new Blob([bytes]) }) : refused(file.name, "unreadable");
}

/** `given` holds `{ file, isFolder }`. */
export async function openFiles(desk, given) {
  desk.choices.setup ??= await fetchSetup().catch(() => null);
  for (const [at, { file, isFolder }] of given.entries()) {
    const review = await reviewOf(file, isFolder, desk.choices.setup);
    desk.files.push(review);
    if (!review.refused) desk.keeper.saveFile(review);
    desk.checker.restart(review);
    if (at) desk.draw();
    else desk.show(review);
  }
}

export async function restoreFiles(desk) {
  const restored = (await desk.keeper.resumeFiles()).map((stored) => new FileReview(stored));
  desk.files.unshift(...restored);
  for (const review of restored) desk.checker.restart(review);
}

/** What it takes the place of stays stored. */
export async function openStoredFile(desk, record) {
  const stored = await desk.keeper.takeFile(record);
  if (!stored) return;
  const review = new FileReview(stored), other = desk.files.find(({ id }) => id === review.id);
  if (other) desk.checker.forget(other);
  desk.files = [...desk.files.filter((file) => file !== other), review];
  desk.checker.restart(review);
  desk.show(review);
}

export function closeFile(desk, review) {
  const isUnsaved = review.accepted.length && review.downloaded !== review.decided;
  if (isUnsaved && !confirm(desk.voice.words.loseDecisions(review.name))) return;
  desk.files.splice(desk.files.indexOf(review), 1);
  desk.checker.forget(review);
  desk.keeper.closeFile(review);
  desk.show(desk.shown === review ? (desk.files.at(-1) ?? desk.draft) : desk.shown);
}

/** The file gets what was accepted. The errata sheet lists all that was not ignored. */
export async function downloadFrom(desk, wanted) {
  const review = desk.shown, { decided, toWrite } = review, { words } = desk.voice;
  const findings = wanted === "file" ? toWrite : [...toWrite, ...desk.queue.open];
  const [, stem, ending] = review.name.match(/^(.*?)(\.[^.]*)?$/s);
  const name = wanted === "file" ? stem + words.fileSuffix + (ending ?? "") : `${stem}${words.errataSuffix}.xlsx`;
  desk.tell(({ words }) => words.preparing(name));
  try {
    download(await review.fetch(wanted, findings, desk.voice), name);
    if (wanted === "file") review.downloaded = decided;
    desk.tell(({ words }) => words.downloaded(name));
  } catch (problem) {
    if (problem.wantsKey) review.problem = problem;
    desk.tell((voice) => voice.words.notDownloaded + explain({ reason: problem.reason, message: problem.message }, review.name, voice));
  }
}
