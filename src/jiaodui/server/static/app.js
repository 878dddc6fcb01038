// Connects the draft, the view and the server.
import { Draft } from "./draft.js";
import { byId, download, drawActive, drawCards, drawMarks, drawWords, notify, translate } from "./view.js";
import { EXAMPLE, WORDS } from "./words.js";

const PAUSE_MS = 500;
const RETRY_MS = 3000;
const STORE = "jiaodui.v1";

const saved = {
  language: navigator.language.startsWith("zh") ? "zh" : "en",
  sensitivity: "normal",
  words: [],
  ...JSON.parse(localStorage.getItem(STORE)),
};
const draft = new Draft(saved.words);
const textarea = byId("text");
let active = -1;
let progress = "done";
let composing = false, typing = false;
let timer, request, key;

const words = () => WORDS[saved.language];

function draw() {
  const { text, findings } = draft.state;
  const focused = document.activeElement.closest(".card") && document.activeElement.classList[0];
  // Setting the value would end an input method's composition, so it is set only when it differs.
  if (textarea.value !== text) textarea.value = text;
  active = Math.min(active, findings.length - 1);
  drawMarks(draft.state);
  drawCards(draft.state, words(), actions);
  drawActive(active);
  drawWords(draft.state.words, words(), (word) => change(() => draft.unprotect(word)));
  if (focused) (byId("findings").querySelector(`.active .${focused}`) ?? byId("undo")).focus();
  const idle = !text.trim() ? "ready" : progress === "done" ? "clean" : progress;
  byId("status").textContent = findings.length ? words().found(findings.length) : words()[idle];
  byId("length").textContent = words().length([...text.replace(/\s/g, "")].length);
  byId("undo").disabled = !draft.canUndo;
  byId("accept-all").disabled = !findings.length;
  byId("example").hidden = Boolean(text);
  byId("copy").hidden = !text;
}

async function post(path, options) {
  const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) };
  const response = await fetch(path, { ...options, method: "POST", headers });
  byId("key-form").hidden = response.status !== 401;
  if (response.ok) return response;
  const message = words()[response.status] ?? (await response.json()).detail;
  throw Object.assign(new Error(message), { status: response.status });
}

const explain = (error) => notify(error.status ? error.message : words().offline);

async function check() {
  typing = false;
  const { signal } = (request = new AbortController());
  const { text, words: protect } = draft.state;
  const body = JSON.stringify({ text, protect, sensitivity: saved.sensitivity, language: saved.language });
  try {
    const response = await post("v1/check", { body, signal, headers: { "Content-Type": "application/json" } });
    const { edits } = await response.json();
    if (signal.aborted) return;
    const shown = draft.state.findings[active];
    draft.receive(edits);
    active = draft.state.findings.findIndex(({ start }) => start === shown?.start);
    progress = "done";
    notify("");
  } catch (error) {
    if (signal.aborted) return;
    progress = "unchecked";
    explain(error);
    if (!error.status || error.status === 503) timer = setTimeout(check, RETRY_MS);
  }
  draw();
}

/** Makes a change, drops any answer that is on its way, and checks again after `pause`. */
function change(make, pause = 0) {
  clearTimeout(timer);
  request?.abort();
  make();
  progress = "checking";
  saved.words = draft.state.words;
  localStorage.setItem(STORE, JSON.stringify(saved));
  draw();
  if (!composing) timer = setTimeout(check, pause);
}

function select(index, { focus = false } = {}) {
  drawActive((active = index));
  const card = byId("findings").children[index];
  card?.scrollIntoView({ block: "nearest" });
  byId("marks").children[index]?.scrollIntoView({ block: "nearest" });
  if (focus) card?.querySelector(".accept").focus();
}

const actions = {
  accept: (finding, replacement) => change(() => draft.accept(finding, replacement)),
  ignore: (finding) => change(() => draft.ignore(finding)),
  protect: (finding) => change(() => draft.protect(finding.term)),
  toggle(finding) {
    const index = draft.state.findings.indexOf(finding);
    select(index === active ? -1 : index);
  },
};

async function fixFile(file) {
  const tracked = /\.docx$/i.test(file.name);
  const query = new URLSearchParams([
    ["name", file.name],
    ["language", saved.language],
    ["sensitivity", saved.sensitivity],
    ...draft.state.words.map((word) => ["protect", word]),
  ]);
  notify(words().fileWorking(file.name));
  try {
    const response = await post(`page/file?${query}`, { body: file });
    const count = Number(response.headers.get("X-Jiaodui-Changes"));
    if (!count) return notify(words().fileClean(file.name));
    const name = file.name.replace(/(\.[^.]*)?$/, (ending) => words().fileSuffix + ending);
    download(await response.blob(), name);
    notify(words()[tracked ? "fileTracked" : "fileFixed"](name, count));
  } catch (error) {
    explain(error);
  }
}

function showLanguage() {
  document.documentElement.lang = saved.language;
  translate(document, words());
}

function onTyped() {
  active = -1;
  change(() => draft.type(textarea.value, !typing), PAUSE_MS);
  typing = true;
}

function onKey(event) {
  if (event.isComposing) return;
  const count = draft.state.findings.length;
  const command = (event.ctrlKey || event.metaKey) && event.target.tagName !== "INPUT" && event.key.toLowerCase();
  if (event.key === "F8" && count) {
    select((event.shiftKey ? Math.max(active, 0) + count - 1 : active + 1) % count, { focus: true });
  } else if (event.key === "Escape") {
    const finding = draft.state.findings[active];
    textarea.focus();
    if (finding) textarea.setSelectionRange(finding.end, finding.end);
    select(-1);
  } else if (command === "z" || command === "y") {
    const caret = textarea.selectionEnd - textarea.value.length;
    change(() => (command === "y" || event.shiftKey ? draft.redo() : draft.undo()));
    textarea.selectionStart = textarea.selectionEnd = Math.max(0, textarea.value.length + caret);
  } else {
    return;
  }
  event.preventDefault();
}

function onSubmit(id, use) {
  byId(`${id}-form`).onsubmit = (event) => {
    event.preventDefault();
    const value = byId(id).value.trim();
    byId(id).value = "";
    if (value) change(() => use(value));
  };
}

function onDrag(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  byId("drop").hidden = event.type !== "dragover";
  if (event.type === "drop") [...event.dataTransfer.files].forEach(fixFile);
}

textarea.oninput = onTyped;
textarea.addEventListener("compositionstart", () => {
  composing = true;
  clearTimeout(timer);
  request?.abort();
});
textarea.addEventListener("compositionend", () => {
  composing = false;
  onTyped();
});
textarea.onclick = () => {
  const caret = textarea.selectionStart;
  select(draft.state.findings.findIndex(({ start, end }) => start <= caret && caret <= end));
};
document.onkeydown = onKey;
for (const type of ["dragover", "dragleave", "drop"]) document.addEventListener(type, onDrag);
onSubmit("word", (word) => draft.protect(word));
onSubmit("key", (given) => (key = given));
byId("undo").onclick = () => change(() => draft.undo());
byId("accept-all").onclick = () => change(() => draft.acceptAll());
byId("example").onclick = () => change(() => draft.type(EXAMPLE, true));
byId("open").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  [...target.files].forEach(fixFile);
  target.value = "";
};
byId("copy").onclick = () => {
  // The clipboard API is missing on plain HTTP, which is how a school's own server is reached.
  textarea.select();
  if (document.execCommand("copy")) notify(words().copied);
};
byId("sensitivity").onchange = ({ target }) => change(() => (saved.sensitivity = target.value));
byId("language").onclick = () => change(() => {
  saved.language = saved.language === "zh" ? "en" : "zh";
  showLanguage();
});

document.querySelector(`[name=sensitivity][value=${saved.sensitivity}]`).checked = true;
showLanguage();
draw();
