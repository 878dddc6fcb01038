// Draws the list of findings. A button's `data-act` names what it does.
import { byId, drawList, element, translate } from "./dom.js";
import { DECIDED, canProtect, familyOf } from "./queue.js";
import { isChange, isNote } from "./spans.js";

const PAGE = 100;
const CLOSED_REACH = 4;
const OPEN_REACH = 30;
const LONGEST_PAIR = 4;

/** The words on each side of a finding, within its sentence. A mark after a sentence's end is shown with that sentence. */
function around(text, start, end, reach) {
  const earlier = text.slice(Math.max(0, start - 2 * reach - 1), start);
  const isTrailing = start === end ? /^\n?$/.test(text[end] ?? "") : /^[。！？!?.，,、；：”’」』）)\s]/.test(text[start]);
  const before = [...earlier.match(isTrailing ? /[^\n。！？]*[。！？”’」』）)]*$/ : /(?![”’」』）)])[^\n。！？]*$/)[0]];
  const rest = text.slice(end, end + 2 * reach + 1).match(/[。！？]/.test(text[end - 1] ?? "") && start < end ? /^[”’」』）)]*/ : /^[^\n。！？]*[。！？]?[”’」』）)]*/);
  const after = [...rest[0]], cut = (side) => (reach === OPEN_REACH && side.length > reach ? "…" : "");
  return [cut(before) + before.slice(-reach).join(""), after.slice(0, reach).join("") + cut(after)];
}

function shortened(text, reach) {
  const all = [...text];
  return all.length > 2 * reach ? `${all.slice(0, reach).join("")}…${all.slice(-reach).join("")}` : text;
}

/** White space alone would look like nothing. */
const visibly = (text) => (text.trim() ? text : text.replace(/\s/g, "␣"));

/** Everything that a card shows, as plain data: a card is redrawn only when this changes. */
function describe(finding, queue, { words, setup, language, title, reason }) {
  const { review } = queue, isDecided = queue.filter === DECIDED, isOpen = finding === queue.active;
  const isLeft = !isNote(finding) && !isChange(finding);
  const family = setup?.families[familyOf(finding)]?.[language] ?? "";
  const decision = finding.chosen === undefined ? words.ignored : isChange(finding) ? words.accepted : words.commented;
  const { mate } = finding, reach = isOpen ? OPEN_REACH : CLOSED_REACH;
  const shown = {
    id: finding.id, kind: finding.kind, language, isOpen, isNote: isNote(finding),
    original: finding.original, meant: finding.chosen ?? finding.replacement,
    around: around(review.text, finding.start, (mate ?? finding).end, reach),
    mate: mate && [shortened(review.text.slice(finding.end, mate.start), reach), mate.original, mate.chosen ?? mate.replacement],
    label: isDecided ? decision : isLeft ? words.leftForYou : isNote(finding) ? words.noteOn(family) : family,
  };
  if (!isOpen) return shown;
  const { confidence, readings, where, page, heading } = finding;
  const canAccept = !isDecided && review.canAccept(finding);
  return {
    ...shown, message: reason(finding), readings, isDecided, isLeft, canAccept, isStale: !isDecided && finding.stale,
    // Only the model measures how sure it is.
    confidence: setup?.rule(finding.rule)?.by_model ? confidence : 1,
    place: [page && words.page(page), heading, where].filter(Boolean).join(" · "),
    alternatives: canAccept && !mate ? finding.alternatives : [],
    alike: isDecided ? 0 : queue.alike(finding).length,
    term: !isDecided && canProtect(finding) ? finding.term : "",
    rule: title(finding.rule) ?? finding.rule,
  };
}

function details(shown, words) {
  const node = byId("details").content.firstElementChild.cloneNode(true);
  const part = (selector) => node.querySelector(selector);
  const { original, meant, readings, alike, canAccept, isDecided } = shown;
  const isPair = !shown.isNote && [original, meant].every((form) => /^\p{sc=Han}*$/u.test(form) && form.length <= LONGEST_PAIR);
  translate(node, words);
  const texts = {
    ".typed span": original, ".typed rt": readings[original], ".meant span": meant, ".meant rt": readings[meant],
    ".reason": shown.message, ".confidence": words.confidence(Math.floor(shown.confidence * 100)), ".place": shown.place,
    ".accept": shown.isNote || shown.isLeft ? words.comment : words.accept, ".protect": words.protect(shown.term), ".rule span": shown.rule,
    ".accept-alike": words.acceptAlike(alike), ".ignore-alike": words.ignoreAlike(alike),
  };
  const wanted = {
    ".typed": isPair && original, ".meant": isPair && meant, ".arrow": isPair && original && meant,
    ".confidence": shown.confidence < 1, ".place": shown.place, ".left": shown.isLeft, ".stale": shown.isStale, ".alternatives": shown.alternatives.length,
    ".accept": canAccept, ".ignore": !isDecided, ".reopen": isDecided, ".protect": shown.term, ".rule": !isDecided,
    ".accept-alike": canAccept && alike > 1, ".ignore-alike": alike > 1,
  };
  for (const [selector, content] of Object.entries(texts)) part(selector).textContent = content ?? "";
  part(".alternatives").append(...shown.alternatives.map((other) => {
    const button = element("button", `${visibly(other) || words.nothing} ${readings[other] ?? ""}`.trim());
    Object.assign(button.dataset, { act: "accept", chosen: other });
    return button;
  }));
  for (const [selector, isWanted] of Object.entries(wanted)) if (!isWanted) part(selector)?.remove();
  return node;
}

function card(shown, words) {
  const [before, after] = shown.around;
  const replaced = (original, meant) => [original && element("del", visibly(original)), meant && element("ins", visibly(meant))];
  const change = shown.isNote ? [element("u", visibly(shown.original))] : replaced(shown.original, shown.meant);
  if (shown.mate) change.push(shown.mate[0], ...replaced(...shown.mate.slice(1)));
  const headline = element("button", [
    element("span", [before, ...change, after], { className: "change", lang: "zh" }),
    element("span", shown.label, { className: "kind" }),
  ], { className: "headline" });
  headline.dataset.act = "toggle";
  headline.setAttribute("aria-expanded", shown.isOpen);
  const node = element("li", [headline, shown.isOpen && details(shown, words)], { className: "card", tabIndex: -1 });
  Object.assign(node.dataset, { id: shown.id, kind: shown.kind });
  node.classList.toggle("active", shown.isOpen);
  node.classList.toggle("note", shown.isNote);
  return node;
}

/** Only a page of cards is drawn: a manuscript may have thousands. */
export class Cards {
  #first = 0;

  turnPage(direction) { this.#first += direction * PAGE; }

  draw(queue, voice) {
    const { listed, active } = queue, at = listed.indexOf(active);
    if (active && (at < this.#first || at >= this.#first + PAGE)) this.#first = at - PAGE / 5;
    this.#first = Math.max(0, Math.min(this.#first, listed.length - PAGE));
    const rows = listed.slice(this.#first, this.#first + PAGE).flatMap((finding, row, page) => {
      const family = familyOf(finding), shown = describe(finding, queue, voice);
      const startsGroup = queue.isGrouped && (!row || familyOf(page[row - 1]) !== family);
      return startsGroup ? [{ group: `${voice.setup.families[family]?.[voice.language]} ${queue.groups.get(family).length}` }, shown] : shown;
    });
    const heading = (text) => element("li", element("h3", text), { className: "group" });
    drawList(byId("findings"), rows, (row) => JSON.stringify(row), (row) => (row.group ? heading(row.group) : card(row, voice.words)));
    byId("earlier").hidden = !this.#first;
    byId("later").hidden = this.#first + PAGE >= listed.length;
  }

  get activeCard() { return byId("findings").querySelector(".active"); }

  /** Enter then accepts or, on a card with nothing to accept, does nothing. */
  focus() {
    (this.activeCard?.querySelector(".accept") ?? this.activeCard ?? byId("status")).focus({ preventScroll: true });
  }

  /** Scrolls the list, and the window only as far as it must: `scrollIntoView` would move the text too. */
  reveal() {
    const card = this.activeCard;
    if (!card || getComputedStyle(card).position === "fixed") return;
    for (const scroller of [byId("list"), byId("side")]) {
      const frame = scroller.getBoundingClientRect(), box = card.getBoundingClientRect();
      scroller.scrollTop += Math.min(box.top - frame.top - 4, Math.max(0, box.bottom - frame.bottom + 4));
    }
    const hidden = Math.min(card.getBoundingClientRect().bottom + 4 - innerHeight, byId("side").getBoundingClientRect().top);
    if (hidden > 0) scrollBy(0, hidden);
  }
}
