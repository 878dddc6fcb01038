// Draws the underlines, the cards and the word list. Users' text only ever becomes text nodes.
const CARD_CONTEXT = 4;
export const byId = (id) => document.getElementById(id);

export function translate(root, words) {
  for (const node of root.querySelectorAll("[data-words]")) node.textContent = words[node.dataset.words];
  for (const node of root.querySelectorAll("[data-hint]")) node.title = words[node.dataset.hint];
  for (const node of root.querySelectorAll("[data-label]")) node.ariaLabel = node.placeholder = words[node.dataset.label];
}

function element(tag, textContent, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent, ...properties });
}

export function drawMarks({ text, findings }) {
  const pieces = document.createDocumentFragment();
  let done = 0;
  for (const { start, end, kind } of findings) {
    const mark = element("mark", text.slice(start, end));
    mark.dataset.kind = kind;
    pieces.append(text.slice(done, start), mark);
    done = end;
  }
  // The added line keeps the twin as tall as a textarea whose last line is empty.
  pieces.append(text.slice(done) + "\n");
  byId("marks").replaceChildren(pieces);
}

function card(text, finding, words, actions) {
  const node = byId("card").content.firstElementChild.cloneNode(true);
  const part = (selector) => node.querySelector(selector);
  const { start, end, original, replacement, readings, kind } = finding;
  const before = [...text.slice(Math.max(0, start - 2 * CARD_CONTEXT), start).split(/[\n。！？]/).at(-1)];
  const after = [...text.slice(end, end + 2 * CARD_CONTEXT).split("\n")[0]];
  const shown = {
    ".before": before.slice(-CARD_CONTEXT).join(""), del: original, ins: replacement,
    ".after": after.slice(0, CARD_CONTEXT).join(""), ".kind": words[kind] ?? kind,
    ".typed span": original, ".typed rt": readings[original],
    ".meant span": replacement, ".meant rt": readings[replacement],
    ".reason": finding.message, ".confidence": words.confidence(Math.floor(finding.confidence * 100)),
  };
  translate(node, words);
  for (const [selector, content] of Object.entries(shown)) part(selector).textContent = content;
  node.dataset.kind = kind;
  part(".typed").hidden = !original;
  part(".meant").hidden = !replacement;
  part(".arrow").hidden = !original || !replacement;
  part(".alternatives").hidden = !finding.alternatives.length;
  part(".alternatives").append(...finding.alternatives.map((other) =>
    element("button", `${other} ${readings[other]}`, { onclick: () => actions.accept(finding, other) })));
  part(".headline").onclick = () => actions.toggle(finding);
  part(".accept").onclick = () => actions.accept(finding);
  part(".ignore").onclick = () => actions.ignore(finding);
  Object.assign(part(".protect"), { title: finding.term, onclick: () => actions.protect(finding) });
  return node;
}

export function drawCards({ text, findings }, words, actions) {
  byId("findings").replaceChildren(...findings.map((finding) => card(text, finding, words, actions)));
}

export function drawActive(index) {
  [...byId("marks").children].forEach((mark, at) => mark.classList.toggle("active", at === index));
  [...byId("findings").children].forEach((node, at) => {
    node.classList.toggle("active", at === index);
    node.querySelector(".headline").ariaExpanded = String(at === index);
  });
}

export function drawWords(list, words, remove) {
  byId("word-count").textContent = list.length ? `(${list.length})` : "";
  byId("words").replaceChildren(...list.map((word) => {
    const item = element("li", "");
    item.append(element("button", `${word} ×`, { ariaLabel: words.remove(word), onclick: () => remove(word) }));
    return item;
  }));
}

export function notify(message) {
  Object.assign(byId("notice"), { textContent: message, hidden: !message });
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", "", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
