// Small helpers for drawing. Users' text only ever becomes text nodes.
export const byId = (id) => document.getElementById(id);

export function element(tag, content = "", properties = {}) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...[content].flat().filter(Boolean));
  return node;
}

/** A button's `data-act` names what it does. */
export function acting(node, data) {
  Object.assign(node.dataset, data);
  return node;
}

/** Writing the same text again would make a screen reader repeat it. */
export function say(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export function translate(root, words) {
  for (const node of root.querySelectorAll("[data-words]")) say(node, words[node.dataset.words]);
  for (const node of root.querySelectorAll("[data-hint]")) node.title = words[node.dataset.hint];
  for (const node of root.querySelectorAll("[data-label]")) {
    node.setAttribute("aria-label", words[node.dataset.label]);
    if ("placeholder" in node) node.placeholder = words[node.dataset.label];
  }
}

/**
 * Makes `parent`'s children those of `items`. A child is built only if its `key` is new, so that the others
 * keep their focus and cost no layout.
 */
export function drawList(parent, items, keyOf, build) {
  const keys = items.map(keyOf), old = [...parent.children];
  let head = 0, tail = 0;
  const shorter = Math.min(keys.length, old.length);
  while (head < shorter && old[head].key === keys[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail).key === keys.at(-1 - tail)) tail++;
  const wanted = new Set(keys.slice(head, keys.length - tail));
  for (const node of old.slice(head, old.length - tail)) if (!wanted.has(node.key)) node.remove();
  const end = tail ? old.at(-tail) : null;
  let next = head ? old[head - 1].nextElementSibling : parent.firstElementChild;
  for (let at = head; at < keys.length - tail; at++) {
    if (next !== end && next.key === keys[at]) next = next.nextElementSibling;
    else parent.insertBefore(Object.assign(build(items[at]), { key: keys[at] }), next);
  }
  while (next !== end) {
    const spare = next;
    next = next.nextElementSibling;
    spare.remove();
  }
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", "", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Leaves the selection alone. The clipboard API is missing on plain HTTP, as on a school's own server. */
export async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text).then(() => true, () => false);
  const spare = element("textarea", text, { className: "unseen", readOnly: true });
  document.body.append(spare);
  spare.select();
  const copied = document.execCommand("copy");
  spare.remove();
  return copied;
}
