// Draws what surrounds the text and the cards: the status, the documents, the filters, the words and the rules.
import { byId, drawList, element, say } from "./dom.js";
import { DECIDED, NOTES, grouped, openIn } from "./queue.js";
import { isChange } from "./spans.js";

const MEGABYTE = 1 << 20;

function acting(node, data) {
  Object.assign(node.dataset, data);
  return node;
}

/** A text is never called clean before all of it has been checked, nor if it has no Chinese to check. */
export function statusOf(review, count, words) {
  const found = count ? [words.found(count)] : [];
  if (review.phase === "failed") return [...found, words.unchecked].join(" · ");
  if (!review.name && !review.text.trim()) return words.ready;
  if (review.phase !== "done") return [...found, review.name && review.phase === "waiting" ? words.waiting : words.checking].join(" · ");
  if (count) return words.found(count);
  if (!/[\p{L}\p{N}]/u.test(review.text)) return words.noText;
  if (!/\p{sc=Han}/u.test(review.text)) return words.noChinese;
  return review.decided.length ? words.allDecided : words.clean;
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
  byId("accept-all").disabled = review.partial || !queue.acceptable.length;
  say(byId("accept-all"), queue.filter && queue.filter !== DECIDED ? words.acceptThese : words.acceptAll);
  byId("previous").disabled = byId("next").disabled = !queue.listed.length;
  say(byId("length"), words.length(text.replace(/[\s\udc00-\udfff]/g, "").length));
}

export function drawTools(review, { words }) {
  const isFile = Boolean(review.name), hasText = Boolean(review.text);
  const wanted = {
    editor: !isFile, pages: isFile, example: !isFile && !hasText, copy: !isFile && hasText, erase: !isFile && hasText,
    download: isFile && hasText, errata: isFile && hasText,
  };
  for (const [id, isWanted] of Object.entries(wanted)) byId(id).hidden = !isWanted;
  if (!isFile) return;
  const { accepted, tracksChanges } = review, changes = accepted.filter(isChange).length;
  say(byId("download"), words.download(changes, accepted.length - changes, tracksChanges));
  byId("download").disabled = !accepted.length;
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

export function drawChoices(choices, { words, setup, language }) {
  for (const radio of byId("sensitivity").elements) radio.checked = radio.value === choices.sensitivity;
  byId("profile").value = choices.profile ?? "";
  byId("profile").title = words[`${choices.profile}Hint`] ?? "";
  say(byId("word-count"), choices.words.length ? `(${choices.words.length})` : "");
  if (byId("my-words").open) drawWords(choices.words, words);
  if (!setup) return;
  byId("file").accept = setup.extensions.map((ending) => `.${ending}`).join();
  say(byId("rule-count"), `(${setup.rules.filter(({ name }) => choices.isOn(name)).length}/${setup.rules.length})`);
  byId("reset-rules").disabled = !Object.keys(choices.rules).length;
  if (byId("my-rules").open) drawRules(choices, setup, language);
}

function drawWords(list, words) {
  drawList(byId("words"), list, (word) => words.remove(word), (word) => {
    const button = acting(element("button", `${word} ×`), { act: "unprotect", word });
    button.setAttribute("aria-label", words.remove(word));
    return element("li", button);
  });
}

function drawRules(choices, setup, language) {
  const families = [...grouped(setup.rules, ({ family }) => family)];
  drawList(byId("rules"), families, ([family]) => `${family} ${language}`, ([family, rules]) => element("fieldset", [
    element("legend", setup.families[family][language]),
    ...rules.map(({ name, title, source }) =>
      element("label", [element("input", "", { type: "checkbox", name }), title[language]], { title: `${name}\n${source[language]}` })),
  ]));
  for (const box of byId("rules").querySelectorAll("input")) box.checked = choices.isOn(box.name);
}
