// Draws the list of findings. A button's `data-act` names what it does.
import { byId, drawList, element, translate } from "./dom.js";
import { DECIDED, canProtect, familyOf } from "./queue.js";
import { isChange, isNote } from "./spans.js";

const PAGE = 100;
const CLOSED_REACH = 4;
const OPEN_REACH = 30;
const LONGEST_PAIR = 4;

/** The words on each side of a finding, within its sentence. */
function around(text, { start, end }, reach) {
  const before = [...text.slice(Math.max(0, start - 2 * reach - 1), start).split(/[\n。！？]/).at(-1)];
  const after = /[。！？]/.test(text[end - 1] ?? "") ? [] : [...text.slice(end, end + 2 * reach + 1).match(/^[^\n。！？]*[。！？]?/)[0]];
  const cut = (side) => (reach === OPEN_REACH && side.length > reach ? "…" : "");
  return [cut(before) + before.slice(-reach).join(""), after.slice(0, reach).join("") + cut(after)];
}

/** White space alone would look like nothing. */
const visibly = (text) => (text.trim() ? text : text.replace(/\s/g, "␣"));

/** Everything that a card shows, as plain data: a card is redrawn only when this changes. */
function describe(finding, queue, { words, setup, language }) {
  const { review } = queue, isDecided = queue.filter === DECIDED, isOpen = finding === queue.active;
  const isLeft = !isNote(finding) && !isChange(finding);
  const family = setup?.families[familyOf(finding)]?.[language] ?? "";
  const decision = finding.chosen === undefined ? words.ignored : isChange(finding) ? words.accepted : words.commented;
  const shown = {
    id: finding.id, kind: finding.kind, language, isOpen, isNote: isNote(finding),
    original: finding.original, meant: finding.chosen ?? finding.replacement,
    around: around(review.text, finding, isOpen ? OPEN_REACH : CLOSED_REACH),
    label: isDecided ? decision : isLeft ? words.leftForYou : isNote(finding) ? words.noteOn(family) : family,
  };
  if (!isOpen) return shown;
  const { message, confidence, readings, where, page, heading } = finding;
  const canAccept = !isDecided && review.canAccept(finding);
  return {
    ...shown, message, readings, isDecided, isLeft, canAccept,
    // Only the model measures how sure it is.
    confidence: setup?.rule(finding.rule)?.by_model ? confidence : 1,
    place: [page && words.page(page), heading, where].filter(Boolean).join(" · "),
    alternatives: canAccept ? finding.alternatives : [],
    alike: isDecided ? 0 : queue.alike(finding).length,
    term: !isDecided && canProtect(finding) ? finding.term : "",
    rule: setup?.rule(finding.rule)?.title[language] ?? finding.rule,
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
    ".confidence": shown.confidence < 1, ".place": shown.place, ".left": shown.isLeft, ".alternatives": shown.alternatives.length,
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
  const change = shown.isNote
    ? [element("u", visibly(shown.original))]
    : [shown.original && element("del", visibly(shown.original)), shown.meant && element("ins", visibly(shown.meant))];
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

  /** Scrolls the list alone: `scrollIntoView` would move the text too. */
  reveal() {
    const list = byId("list"), frame = list.getBoundingClientRect(), box = this.activeCard?.getBoundingClientRect();
    if (box) list.scrollTop += Math.min(box.top - frame.top - 4, Math.max(0, box.bottom - frame.bottom + 4));
  }
}
