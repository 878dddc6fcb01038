// The second reading, by the server's LLM. It starts only at its button.
import { byId, say } from "./dom.js";
import { explain } from "./panels.js";
import { Problem, eachLine, postFile } from "./server.js";

/**
 * Fills the review's `reading`: its `job` and `share` while it runs, and then a `summary` and what is `unread`, or
 * a `problem`. It `isOutdated` once the user has typed.
 */
export async function askLlm(desk, review) {
  const { asked } = desk.choices, job = new AbortController(), { signal } = job, found = [];
  const reading = (review.reading = { job, share: 0, unread: [] });
  const take = ({ findings = [], share }) => {
    found.push(findings);
    reading.share = share;
    desk.draw();
  };
  const send = async (order, content) => {
    const { summary, unread } = await postFile("page/llm", { ...asked, ...order }, content, { signal, read: eachLine(take, signal) });
    Object.assign(reading, { summary, unread });
    return found.flat();
  };
  desk.draw();
  try {
    const findings = await review.reread(asked, send);
    review.receiveReading(findings, { isWhole: !reading.unread.length, sensitivity: asked.sensitivity });
    if (review === desk.draft) desk.saveSoon();
    else desk.keeper.saveFile(review);
  } catch (problem) {
    if (!signal.aborted && !(problem instanceof Problem)) reportError(problem);
    const { reason, message } = problem instanceof Problem ? problem : new Problem(signal.aborted ? "llmStopped" : "failed");
    reading.problem = { reason, message };
    if (problem.wantsKey) review.problem = problem;
  }
  reading.job = null;
  desk.draw();
}

const MOST_UNREAD = 3;

export function drawLlm({ text, reading }, voice) {
  const { words, setup } = voice, { job, share, problem, summary, unread = [], isOutdated } = reading ?? {};
  byId("llm").hidden = !setup?.llm;
  if (!setup?.llm) return;
  say(byId("ask-llm"), job ? words.stopLlm : words.askLlm);
  byId("ask-llm").disabled = !job && !/\p{sc=Han}/u.test(text);
  say(byId("llm-hint"), job ? words.llmShare(Math.floor(100 * share)) : words.llmSends(setup.llm));
  const named = [...unread.slice(0, MOST_UNREAD), ...(unread.length > MOST_UNREAD ? [words.moreUnread(unread.length - MOST_UNREAD)] : [])];
  say(byId("llm-unread"), problem ? words.llmFailed + explain(problem, "", voice) : named.join("\n"));
  say(byId("llm-account"), summary ? (isOutdated ? words.llmOutdated : words.llmSpent(summary)) : "");
}
