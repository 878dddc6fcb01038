// Draws what surrounds the text and the cards: the status, the tools, the documents and the filters.
import { acting, byId, drawList, element, say } from "./dom.js";
import { DECIDED, NOTES, openIn } from "./queue.js";
import { isChange } from "./spans.js";

const MEGABYTE = 1 << 20;

/** A text is never called clean before all of it has been checked, nor if it has no Chinese to check. */
export function statusOf(review, count, words) {
  const found = count ? [words.found(count)] : [];
  if (review.phase === "failed") return [...found, words.unchecked].join(" · ");
  if (!review.name && !review.text.trim()) return words.ready;
  if (review.phase !== "done") return [...found, review.name && review.phase === "waiting" ? words.waiting : words.checking].join(" · ");
  const { job, problem, unread } = review.reading ?? {};
  if (job) return [...found, words.llmReading].join(" · ");
  const gaps = review.warnings?.length ? [words.gaps] : problem || unread?.length ? [words.llmGaps] : [];
  if (count) return words.found(count);
  if (!/[\p{L}\p{N}]/u.test(review.text)) return words.noText;
  if (!/\p{sc=Han}/u.test(review.text)) return words.noChinese;
  return [review.decided.length ? words.allDecided : words.clean, ...gaps].join(" · ");
}

export function explain({ reason, message, mayPass }, name, { words, setup }) {
  const own = reason === "tooLarge" ? words.tooLarge(setup.max_file_bytes / MEGABYTE) : words[reason];
  return (name ? words.about(name, own ?? message) : own ?? message) + (mayPass ? words.willRetry : "");
}

export function drawStatus(queue, notice, voice) {
  const { review } = queue, { words, setup } = voice, { problem, text } = review;
  say(byId("status"), statusOf(review, queue.open.length, words));
  const isLong = review.phase !== "done" && review.phase !== "failed" && (review.name || (review.partial && text.length > setup?.too_short_for_pieces));
  Object.assign(byId("progress"), { hidden: !isLong, value: review.share });
  const isSplit = !review.name && text.length > setup?.max_characters;
  const caveat = isSplit ? words.inBlocks(setup.max_characters) : review.warnings?.join(" ");
  say(byId("notice"), [notice, problem ? explain(problem, review.name, voice) : caveat].filter(Boolean).join(" "));
  byId("retry").hidden = !problem?.mayPass && problem?.reason !== "failed";
  byId("undo").disabled = !review.canUndo;
  byId("accept-all").disabled = review.partial || !queue.acceptable.length || queue.listed.some(({ stale }) => stale);
  say(byId("accept-all"), queue.filter && queue.filter !== DECIDED ? words.acceptThese : words.acceptAll);
  byId("previous").disabled = byId("next").disabled = !queue.listed.length;
  say(byId("length"), words.length(text.replace(/[\s\udc00-\udfff]/g, "").length));
}

export function drawTools(review, { words, language }) {
  const isFile = Boolean(review.name), hasText = Boolean(review.text);
  const wanted = {
    editor: !isFile, pages: isFile, example: !isFile && !hasText, copy: !isFile && hasText, erase: !isFile && hasText,
    download: isFile && hasText, errata: isFile && hasText,
  };
  for (const [id, isWanted] of Object.entries(wanted)) byId(id).hidden = !isWanted;
  if (!isFile) return;
  const { toWrite, marking, phase } = review, total = (findings) => findings.reduce((sum, { count = 1 }) => sum + count, 0);
  const comments = toWrite.filter((finding) => finding.commented ?? true).length;
  say(byId("download"), words.download[marking](total(marking === "tracked" ? toWrite.filter(isChange) : toWrite), comments));
  // The check that is running brings the reasons in the page's language.
  const awaitsReasons = ["waiting", "checking"].includes(phase) && toWrite.some((one) => (one.language ?? language) !== language);
  byId("download").disabled = !toWrite.length || awaitsReasons;
  byId("errata").disabled = review.phase !== "done";
}

export function drawDocuments({ draft, files, shown, choices }, { words }) {
  const reviews = [draft, ...files], list = byId("documents");
  list.parentNode.hidden = !files.length;
  drawList(list, reviews, (review) => `${review.id} ${words.draft}`, ({ id = "", name }) => {
    const parts = [element("b", name ?? words.draft), element("small")];
    const close = name && acting(element("button", "×", { className: "quiet" }), { act: "close", file: id });
    close?.setAttribute("aria-label", words.close(name));
    return element("li", [acting(element("button", parts, { title: name ?? "" }), { act: "show", file: id }), close]);
  });
  if (!files.length) return;
  reviews.forEach((review, at) => {
    const button = list.children[at].firstElementChild;
    const percent = review.phase === "checking" && review.share ? ` ${Math.floor(100 * review.share)}%` : "";
    say(button.lastElementChild, statusOf(review, openIn(review, choices).length, words) + percent);
    button.setAttribute("aria-current", review === shown);
    button.classList.toggle("failed", review.phase === "failed");
  });
}

export function drawFilters(queue, choices, { words, setup, language }) {
  const nameOf = (group) => ({ [NOTES]: words.notes, [DECIDED]: words.decided })[group] ?? setup?.families[group]?.[language];
  const chips = [["", words.all, queue.open], ...[...queue.groups].map(([group, findings]) => [group, nameOf(group), findings])];
  const list = byId("filters");
  list.parentNode.hidden = !queue.groups.size;
  drawList(list, chips, ([group]) => group, ([filter]) => acting(element("button"), { act: "filter", filter }));
  chips.forEach(([group, name, findings], at) => {
    say(list.children[at], `${name} ${findings.length}`);
    list.children[at].setAttribute("aria-pressed", group === (queue.filter ?? ""));
  });
  byId("grouped").checked = choices.grouped;
}
