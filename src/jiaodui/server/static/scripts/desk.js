// The documents that are open, the one that is shown, and keeping the page and the browser's store up with them.
import { Cards } from "./cards.js";
import { Checker } from "./checker.js";
import { Choices } from "./choices.js";
import { byId, translate } from "./dom.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { Keeper } from "./keeper.js";
import { drawLlm } from "./llm.js";
import { drawChoices, drawKept } from "./lists.js";
import { drawDocuments, drawFilters, drawStatus, drawTools } from "./panels.js";
import { DECIDED, Queue } from "./queue.js";
import { isLlms, paired } from "./review.js";
import { Sheet } from "./sheet.js";
import { readStored, writeStored } from "./storage.js";
import { WORDS } from "./words.js";

const PAUSE_MS = 500;
/** A long text costs the server more, so it waits for a longer pause. */
const PAUSE_MS_PER_CHARACTER = 0.01;
const PASTED = 50;
const SAVE_MS = 400;
const SHOWN = "jiaodui.shown.v1";

export class Desk {
  choices = new Choices();
  keeper = new Keeper(this.choices, () => this.#listKeptSoon());
  /** What the browser keeps beside this tab's text and files. */
  kept = [];
  draft = new Draft();
  files = [];
  shown = this.draft;
  filter = null;
  isApp = false;
  /** A function of the page's words, so that it follows the language. */
  notice = null;
  queue = null;
  cards = new Cards();
  checker = new Checker(this);
  editor = new Editor(byId("text"), {
    typed: (text, caret, fresh) => this.#typed(text, caret, fresh),
    composing: () => this.checker.stop(this.draft),
    undo: () => this.travel("undo"),
    redo: () => this.travel("redo"),
  });
  #sheets = { draft: new Sheet(byId("marks")), file: new Sheet(byId("pages")) };
  #saving = null;
  #listing = null;

  constructor() { this.draft.load(this.keeper.resumeText()); }

  get sheet() { return this.#sheets[this.shown === this.draft ? "draft" : "file"]; }

  get voice() {
    const { language, setup } = this.choices;
    const title = (rule) => setup?.rule(rule)?.title[language];
    // One that was not found again after a change of language has no reason in this one. The LLM's is too rich to lose.
    const isFitting = (finding) => (finding.language ?? language) === language || isLlms(finding);
    const reason = (finding) => (isFitting(finding) ? finding.message : title(finding.rule) ?? finding.message);
    return { language, setup, words: { ...WORDS[language], ...(this.isApp && WORDS[language].inApp) }, title, reason };
  }

  visible = () => this.#sheets.draft.visible;

  draw = () => {
    const { shown, draft, choices, voice } = this, focused = document.activeElement;
    const card = focused?.closest(".card");
    const queue = (this.queue = new Queue(shown, choices, this.filter));
    this.filter = queue.filter;
    // An input method owns the text area while it composes.
    if (!this.editor.composing) this.editor.show(draft.text, draft.caret);
    drawTools(shown, voice);
    const underlined = (queue.filter === DECIDED || !shown.accepted ? queue.listed : [...queue.listed, ...paired(shown.accepted)])
      .flatMap((finding) => (finding.mate ? [finding, { ...finding.mate, id: finding.id }] : finding));
    this.sheet.draw(shown.text, shown === draft ? underlined.map(({ chosen, ...span }) => span) : underlined, shown.activeId);
    this.cards.draw(queue, voice);
    drawStatus(queue, this.notice?.(voice), voice);
    drawLlm(shown, voice);
    drawFilters(queue, choices, voice);
    drawDocuments(this, voice);
    drawChoices(choices, voice);
    drawKept(this.kept, choices, voice);
    byId("key-form").hidden = ![draft, ...this.files].some(({ problem }) => problem?.wantsKey);
    if (card && !focused.isConnected) this.#refocus(card.dataset.id, focused.className);
  };

  translate() {
    document.documentElement.lang = this.choices.language;
    translate(document, this.voice.words);
  }

  /** A redrawn card keeps the focus on the same button. It never passes to another finding's. */
  #refocus(id, className) {
    const card = byId("findings").querySelector(`[data-id="${id}"]`);
    const button = className && [...(card?.querySelectorAll("button") ?? [])].find((one) => one.className === className);
    (button || card || byId("status")).focus({ preventScroll: true });
  }

  tell(notice) {
    this.notice = notice;
    this.draw();
  }

  show(review) {
    Object.assign(this, { shown: review, filter: null });
    writeStored("sessionStorage", SHOWN, { id: review.id });
    this.tell(null);
    byId("documents").querySelector("li:has([aria-current=true])")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (this.queue.active) this.select(this.queue.active);
    else scrollTo(0, 0);
  }

  /** Goes back to the file that this tab showed before it was reloaded. */
  resume() {
    const file = this.files.find(({ id }) => id === readStored("sessionStorage", SHOWN)?.id);
    if (file) this.show(file);
    else this.draw();
  }

  #typed(text, caret, fresh) {
    const growth = Math.abs(text.length - this.draft.text.length);
    if (text !== this.draft.text) this.draft.type(text, caret, fresh);
    this.saveSoon();
    if (!this.editor.composing) this.checker.restart(this.draft, growth > PASTED ? 0 : PAUSE_MS + PAUSE_MS_PER_CHARACTER * text.length);
    this.tell(null);
  }

  /** Changes the shown document, stores it, and has it checked again if its text is new. */
  change(make) {
    const { shown, draft } = this, { text, decided } = shown;
    make(shown);
    this.editor.endBurst();
    if (shown === draft) this.saveSoon();
    else if (shown.decided !== decided) this.keeper.saveFile(shown);
    const pause = shown.partial || !text ? 0 : PAUSE_MS_PER_CHARACTER * text.length;
    if (shown.text !== text || (shown === draft && shown.partial && shown.phase === "done")) this.checker.restart(draft, pause);
    this.tell(null);
  }

  saveSoon() { this.#saving ??= setTimeout(() => this.save(), SAVE_MS); }

  save() {
    if (this.#saving) this.keeper.saveText(this.draft);
    clearTimeout(this.#saving);
    this.#saving = null;
  }

  #listKeptSoon() {
    clearTimeout(this.#listing);
    this.#listing = setTimeout(async () => {
      this.kept = await this.keeper.others();
      drawKept(this.kept, this.choices, this.voice);
    }, SAVE_MS);
  }

  /** The text that it takes the place of stays stored. */
  openStoredText(record) {
    this.save();
    this.draft.load(this.keeper.takeText(record));
    this.checker.restart(this.draft);
    this.show(this.draft);
  }

  travel(direction) {
    if (this.editor.hasFocus) this.draft.caret = this.editor.caret;
    const { text } = this.shown;
    this.change((review) => review[direction]());
    if (this.queue.active) this.select(this.queue.active, { focus: !this.editor.hasFocus });
    else if (this.shown.text !== text) this.#reveal({ start: this.shown.caret });
  }

  /** Opens a finding's card, or none, and brings the card and its words into view. */
  select(finding, { focus = true } = {}) {
    this.shown.activeId = finding?.id ?? null;
    this.draw();
    // The focus moves first, since the text area reports its caret as it loses it.
    if (focus) this.cards.focus();
    if (!finding) return;
    Object.assign(this.shown, { caret: finding.end, visitedId: finding.id });
    this.cards.reveal();
    this.#reveal(finding);
  }

  /** The part of the window that no bar or card covers. */
  #clearBand() {
    const covers = (node, position) => node && getComputedStyle(node).position === position;
    const bars = [byId("tools"), byId("summary")].filter((bar) => covers(bar, "sticky"));
    const card = this.cards.activeCard;
    return [Math.max(0, ...bars.map((bar) => bar.offsetHeight)), covers(card, "fixed") ? card.getBoundingClientRect().top : innerHeight];
  }

  isInView(finding) {
    const { top, bottom } = this.sheet.boxOf(finding), [ceiling, floor] = this.#clearBand();
    return top >= ceiling && bottom <= floor - 8;
  }

  #reveal(finding) {
    if (this.isInView(finding)) return;
    const [ceiling, floor] = this.#clearBand();
    scrollBy(0, this.sheet.boxOf(finding).top - ceiling - (floor - ceiling) / 3);
    this.cards.reveal();
  }

  /** Settles a finding with `make`, and goes on to the next that is left. */
  settle(finding, make) {
    const later = this.queue.after(finding);
    this.cards.focus();
    this.shown.caret = finding.end;
    this.change(make);
    const left = new Map(this.queue.listed.map((one) => [one.id, one]));
    this.select(left.get(later.find((id) => left.has(id))));
  }
}
