// Connects the page's buttons and keys to the desk.
import { LONGEST_WORD, MOST_WORDS } from "./choices.js";
import { Desk } from "./desk.js";
import { byId, copy } from "./dom.js";
import { closeFile, downloadFrom, openFiles, openStoredFile, restoreFiles } from "./files.js";
import { askLlm } from "./llm.js";
import { Local } from "./local.js";
import { readOwnFile } from "./own.js";
import { explain } from "./panels.js";
import { DECIDED } from "./queue.js";
import { useKey } from "./server.js";
import { trouble } from "./storage.js";
import { isWriting } from "./stored-files.js";
import { EXAMPLE } from "./words.js";

const desk = new Desk(), local = new Local(desk);
const { choices, checker, draft, editor, keeper } = desk;
/** The caret that a click on an underline left. While it stays there, Enter is meant for the finding. */
let clickedAt = null;
let storeFailed = false;

const asProposed = (finding) => ({ ...finding, chosen: finding.replacement });
const fileOf = ({ file }) => desk.files.find(({ id }) => id === file) ?? draft;

function choose(make) {
  make();
  // The server remembers a sentence with its messages, so in another language it is new.
  if (choices.language !== document.documentElement.lang) draft.known.clear();
  desk.translate();
  checker.restartAll();
  desk.tell(null);
}

/** Says whether the words were taken. */
function addWords(added) {
  let refusal;
  choose(() => (refusal = choices.addWords(added)));
  desk.tell(({ words }) => (refusal ? words[refusal](refusal === "wordTooLong" ? LONGEST_WORD : MOST_WORDS) : words.added(added)));
  return !refusal;
}

/** A bad file leaves the rules as they were. */
async function loadOwnFile(file) {
  try {
    const ownFile = await readOwnFile(file, choices);
    choose(() => choices.set({ ownFile }));
    desk.tell(({ words }) => words.ownLoaded(ownFile));
  } catch (problem) {
    if (problem.wantsKey) draft.problem = problem;
    desk.tell((voice) => voice.words.ownNotLoaded + explain({ reason: problem.reason, message: problem.message }, problem.reason && file.name, voice));
  }
}

/** Like a decision, but outside the text's history: it is undone where it is listed. */
function dismiss(finding, make) {
  let notice;
  desk.settle(finding, () => {
    make();
    notice = desk.notice;
  });
  desk.tell(notice);
}

function step(direction) {
  const finding = desk.queue.beside(direction, editor.hasFocus ? editor.caret : desk.shown.caret);
  if (finding) desk.select(finding);
}

function backToText() {
  const caret = editor.hasFocus ? editor.caret : draft.caret;
  desk.select(null, { focus: false });
  if (desk.shown === draft) editor.focus(caret);
  else byId("pages").focus({ preventScroll: true });
}

/** What each `data-act` does, given its button's data and its card's finding. */
const acts = {
  toggle: (_, finding) => desk.select(finding === desk.queue.active ? null : finding),
  accept: ({ chosen }, finding) => desk.settle(finding, (review) => review.accept([{ ...finding, chosen: chosen ?? finding.replacement }])),
  ignore: (_, finding) => desk.settle(finding, (review) => review.ignore([finding])),
  reopen: (_, finding) => desk.settle(finding, (review) => review.reopen(finding)),
  acceptAlike: (_, finding) => desk.settle(finding, (review) =>
    review.accept(desk.queue.alike(finding).filter((one) => review.canAccept(one)).map(asProposed))),
  ignoreAlike: (_, finding) => desk.settle(finding, (review) => review.ignore(desk.queue.alike(finding))),
  protect(_, finding) {
    const isFull = choices.words.length >= MOST_WORDS;
    if (isFull) addWords([finding.term]);
    else dismiss(finding, () => addWords([finding.term]));
  },
  turnOff: (_, finding) => dismiss(finding, () => {
    choose(() => choices.turn(finding.rule, false));
    desk.tell(({ words }) => words.turnedOff);
  }),
  acceptAll() {
    desk.change((review) => review.accept(desk.queue.acceptable.map(asProposed)));
    desk.select(null);
  },
  llm() {
    const { job } = desk.shown.reading ?? {};
    if (job) job.abort();
    else askLlm(desk, desk.shown);
  },
  undo: () => desk.travel("undo"),
  previous: () => step(-1),
  next: () => step(1),
  turnPage({ direction }) {
    desk.cards.turnPage(Number(direction));
    desk.select(null);
    byId("list").scrollTop = 0;
  },
  filter({ filter }) {
    desk.filter = filter;
    desk.select(null, { focus: false });
  },
  retry: () => choose(() => {}),
  unprotect({ word }) {
    choose(() => choices.removeWord(word));
    byId("word").focus();
  },
  openOwnFile: () => byId("own-file").click(),
  removeOwnFile: () => choose(() => choices.set({ ownFile: null })),
  resetRules: () => choose(() => choices.set({ rules: {} })),
  language: () => choose(() => choices.set({ language: choices.language === "zh" ? "en" : "zh" })),
  example() {
    desk.change(() => draft.type(EXAMPLE, 0, true));
    editor.focus(0);
  },
  erase() {
    desk.change(() => draft.erase());
    desk.save();
    editor.focus(0);
    desk.tell(({ words }) => words.erased);
  },
  async copy() {
    const { caret } = draft, copied = copy(draft.text);
    editor.focus(caret);
    const said = (await copied) ? "copied" : "notCopied";
    desk.tell(({ words }) => words[said]);
  },
  open: () => byId("file").click(),
  show: (data) => desk.show(fileOf(data)),
  close: (data) => closeFile(desk, fileOf(data)),
  openKept({ key }) {
    const record = desk.kept.find((one) => one.key === key);
    if (record.file) openStoredFile(desk, record);
    else desk.openStoredText(record);
  },
  deleteKept({ key }) {
    if (confirm(desk.voice.words.deleteForGood)) keeper.remove(desk.kept.find((one) => one.key === key));
  },
  download: ({ wanted }) => downloadFrom(desk, wanted),
};

function onClick(event) {
  const button = event.target.closest("[data-act]");
  // The second click of a double click would land on whatever has taken the first one's place.
  const isRepeat = event.detail > 1 && !["undo", "previous", "next"].includes(button?.dataset.act);
  if (!button || isRepeat) return;
  const id = Number(button.closest(".card")?.dataset.id);
  acts[button.dataset.act](button.dataset, desk.queue.listed.find((finding) => finding.id === id));
}

function onTextClick({ clientX, clientY, detail }) {
  const isSelecting = desk.shown === draft ? editor.hasSelection : !getSelection().isCollapsed;
  const id = isSelecting ? null : desk.sheet.idAt(clientX, clientY);
  if (detail > 1 && !isSelecting) return;
  if (desk.shown.decided.some((decision) => decision.id === id)) desk.filter = DECIDED;
  desk.draw();
  const finding = desk.queue.listed.find((one) => one.id === id);
  clickedAt = finding ? editor.caret : null;
  desk.select(finding, { focus: desk.shown !== draft && Boolean(finding) });
}

/** Says whether the key was used here. Nothing is accepted unseen: not by a held key, nor off the screen. */
function onEnter({ target, repeat }) {
  const { active } = desk.queue;
  const isOnUnderline = editor.hasFocus && active && editor.caret === clickedAt && !editor.hasSelection;
  if (!isOnUnderline && !target.closest(".card.active")) return false;
  if (repeat) return true;
  const accept = desk.cards.activeCard.querySelector(".accept");
  if (!isOnUnderline && target !== accept) return false;
  if (!accept) desk.select(null, { focus: false });
  else if (desk.isInView(active)) accept.click();
  else desk.select(active);
  return true;
}

/** Like Enter, but only from the card: in the text these keys delete. */
function onDelete({ target, repeat }) {
  const ignore = target.closest(".card.active")?.querySelector(".ignore");
  if (!ignore || repeat) return Boolean(ignore);
  if (desk.isInView(desk.queue.active)) ignore.click();
  else desk.select(desk.queue.active);
  return true;
}

function onEnterInWords({ target, shiftKey }) {
  if (!shiftKey) target.form.requestSubmit();
  return !shiftKey;
}

function onKey(event) {
  if (event.isComposing || event.keyCode === 229) return;
  const isInField = event.target.matches("#word, #key, #rule-search, #reader-form input");
  const own = { Enter: event.target.id === "word" ? onEnterInWords : onEnter, Delete: onDelete, Backspace: onDelete }[event.key];
  const command = (event.ctrlKey || event.metaKey) && !event.altKey && !isInField && event.key.toLowerCase();
  if (event.key === "F8") step(event.shiftKey ? -1 : 1);
  else if (event.key === "Escape") backToText();
  else if (command === "z" || command === "y") desk.travel(command === "y" || event.shiftKey ? "redo" : "undo");
  else if (!own?.(event)) return;
  event.preventDefault();
}

function onDrag(event) {
  const { types, items } = event.dataTransfer;
  if (!types.includes("Files")) return;
  event.preventDefault();
  byId("drop").hidden = event.type !== "dragover";
  if (event.type !== "drop") return;
  const files = [...items].filter(({ kind }) => kind === "file");
  openFiles(desk, files.map((item) => ({ file: item.getAsFile(), isFolder: item.webkitGetAsEntry()?.isDirectory })));
}

/** `use` says whether it took the value; if not, the field keeps it. */
function onSubmit(id, use) {
  byId(`${id}-form`).onsubmit = (event) => {
    event.preventDefault();
    const value = byId(id).value.trim();
    if (value && use(value)) byId(id).value = "";
  };
}

function reclaim() {
  keeper.reclaimText();
  keeper.reclaimFiles();
}

function followOtherTabs() {
  if (choices.refresh()) choose(() => {});
  reclaim();
}

async function keep(keeps) {
  const others = keeps ? [] : await keeper.others();
  if (!others.length || confirm(desk.voice.words.deleteOthers(others.length))) {
    choices.set({ keeps });
    reclaim();
    await Promise.all(others.map((record) => keeper.remove(record)));
  }
  desk.draw();
}

function warnOfLoss({ detail }) {
  if (!storeFailed) queueMicrotask(() => desk.tell(({ words }) => words[detail]));
  storeFailed = true;
}

document.onclick = onClick;
document.onkeydown = onKey;
// Nor may that second click move the focus, or select words.
document.onmousedown = (event) => void (event.detail > 1 && event.target.closest("#list") && event.preventDefault());
for (const type of ["dragover", "dragleave", "drop"]) document.addEventListener(type, onDrag);
byId("text").onclick = byId("pages").onclick = onTextClick;
byId("text").onblur = () => (draft.caret = editor.caret);
byId("text").addEventListener("beforeinput", () => (draft.caret = editor.caret));
// In a single line a space ends a Chinese word, but not a part of a name like Visual Studio.
onSubmit("word", (given) => {
  const words = given.split(given.includes("\n") ? /[,，、;；\t\n]/ : /[,，、;；\t]|(?<=\p{sc=Han})\s/u).map((word) => word.trim()).filter(Boolean);
  return words.length > 0 && addWords(words);
});
onSubmit("key", (given) => {
  useKey(given);
  // A check that is under way carries the old key.
  checker.restartAll(({ problem, phase }) => problem || phase === "checking");
  desk.tell(null);
  return true;
});
byId("file").onchange = ({ target }) => {
  openFiles(desk, [...target.files].map((file) => ({ file })));
  target.value = "";
};
byId("own-file").onchange = async ({ target }) => {
  await loadOwnFile(target.files[0]);
  target.value = "";
};
byId("sensitivity").onchange = ({ target }) => choose(() => choices.set({ sensitivity: target.value }));
byId("profile").onchange = ({ target }) => choose(() => choices.set({ profile: target.value }));
byId("rules").onchange = ({ target }) => choose(() => choices.turn(target.name, target.checked));
byId("grouped").onchange = ({ target }) => {
  choices.set({ grouped: target.checked });
  desk.draw();
};
byId("keeps").onchange = ({ target }) => keep(target.checked);
byId("rule-search").oninput = desk.draw;
for (const list of document.getElementsByName("lists")) {
  list.ontoggle = () => {
    desk.draw();
    desk.cards.reveal();
  };
}
window.onstorage = window.onpageshow = followOtherTabs;
window.addEventListener("storage", (event) => local.followStore(event));
window.onhashchange = () => local.enter();
document.addEventListener("resume", followOtherTabs);
window.onbeforeunload = (event) => {
  const hasDecisions = desk.files.some(({ decided, downloaded }) => decided.length && decided !== downloaded);
  const isUnkept = storeFailed || !choices.keeps;
  if ((hasDecisions && isWriting()) || (isUnkept && (hasDecisions || draft.text))) event.preventDefault();
};
window.onpagehide = document.onvisibilitychange = () => desk.save();
trouble.addEventListener("refused", warnOfLoss);

desk.translate();
checker.restart(draft);
desk.draw();
editor.focus(draft.caret);
await restoreFiles(desk);
desk.resume();
await local.enter();
