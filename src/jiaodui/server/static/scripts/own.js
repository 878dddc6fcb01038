// A file of the user's own rules.
import { Problem, post, postFile } from "./server.js";
import { unitsIn } from "./spans.js";

const read = (answer) => answer.json();

/** Throws a Problem, which for a bad file has its line and the cause. */
export async function readOwnFile(file, { language, setup }) {
  if (!file.size) throw new Problem("empty");
  if (file.size > setup?.max_file_bytes) throw new Problem("tooLarge");
  return { name: file.name, ...(await postFile("page/rules", { name: file.name, language }, file, { read })) };
}

/** Findings that stand may be older than the rules. */
export async function withdrawProtected(review, { choices: { ownFile, language }, signal }) {
  if (!ownFile?.protects || !review.findings.some(({ stands }) => stands)) return;
  const { text } = review, at = unitsIn(text), body = JSON.stringify({ text, rules: ownFile.text, language });
  const spans = (await post("page/protected", { body, signal, read })).map((span) => span.map(at));
  review.findings = review.findings.filter(({ stands, start, end }) => !stands || !spans.some(([from, to]) => from < end && start < to));
}
