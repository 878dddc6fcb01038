// Draws a text with its underlines, a paragraph to an element, so that a keystroke redraws only one.
import { drawList, element } from "./dom.js";
import { firstWhere, inOrder, isChange, isNote } from "./spans.js";

/** Each line of the text with the spans in it, at offsets from its own start. */
function paragraphsOf(text, spans) {
  let start = 0, next = 0, running = [];
  return text.split("\n").map((words) => {
    const end = start + words.length;
    while (spans[next]?.start <= end) running.push(spans[next++]);
    const marks = running.map((span) => ({ span, from: Math.max(span.start - start, 0), to: Math.min(span.end, end) - start }));
    const paragraph = { words, marks, start };
    running = running.filter((span) => span.end > end + 1);
    start = end + 1;
    return paragraph;
  });
}

function mark(span, words) {
  const isMade = span.chosen !== undefined && isChange(span);
  const node = element("mark", isMade ? [words && element("del", words), element("ins", span.chosen)] : words);
  Object.assign(node.dataset, { id: span.id, kind: span.kind });
  node.classList.toggle("note", isNote(span));
  node.classList.toggle("accepted", span.chosen !== undefined);
  return node;
}

/** A note may cover other findings: each stretch is drawn for the shortest that covers it, a note last. */
function build({ words, marks }) {
  const cuts = [...new Set([0, words.length, ...marks.flatMap(({ from, to }) => [from, to])])].sort((a, b) => a - b);
  const node = element("div");
  let next = 0, over = [];
  cuts.forEach((cut, at) => {
    for (; marks[next]?.from <= cut; next++) {
      if (marks[next].to === cut) node.append(mark(marks[next].span, ""));
      else over.push(marks[next]);
    }
    over = over.filter(({ to }) => to > cut).sort((a, b) => isNote(a.span) - isNote(b.span) || a.to - a.from - (b.to - b.from));
    const stretch = words.slice(cut, cuts[at + 1] ?? cut);
    if (stretch) node.append(over.length ? mark(over[0].span, stretch) : stretch);
  });
  return node;
}

export class Sheet {
  #root;
  #paragraphs = [];

  constructor(root) { this.#root = root; }

  draw(text, spans, activeId) {
    this.#paragraphs = paragraphsOf(text, [...spans].sort(inOrder));
    const keyOf = ({ words, marks }) => marks.reduce((key, { span, from, to }) => `${key}\n${span.id} ${from} ${to}`, words);
    drawList(this.#root, this.#paragraphs, keyOf, build);
    for (const node of this.#root.querySelectorAll("mark.active")) node.classList.remove("active");
    for (const node of this.#root.querySelectorAll(`mark[data-id="${activeId}"]`)) node.classList.add("active");
  }

  #paragraphAt(offset) { return Math.max(0, firstWhere(this.#paragraphs, ({ start }) => start > offset) - 1); }

  /** Where a finding is in the window or, if it has no underline, its first character. */
  boxOf({ id, start }) {
    const underline = this.#root.querySelector(`mark[data-id="${id}"]`);
    if (underline) return underline.getClientRects()[0];
    const at = this.#paragraphAt(start), paragraph = this.#root.children[at];
    const texts = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT), range = document.createRange();
    for (let left = start - this.#paragraphs[at].start; texts.nextNode(); left -= texts.currentNode.length) {
      if (left > texts.currentNode.length) continue;
      range.setStart(texts.currentNode, left);
      return range.getBoundingClientRect();
    }
    return paragraph.getBoundingClientRect();
  }

  /** The id of the finding under a point, even through the text area that lies on top. */
  idAt(x, y) {
    const found = document.elementsFromPoint(x, y).find((node) => node.matches("mark") && this.#root.contains(node));
    return found ? Number(found.dataset.id) : null;
  }

  /** About where in the text the window begins. */
  get visible() {
    const nodes = this.#root.children;
    if (!this.#root.offsetParent || !nodes.length) return 0;
    const at = Math.min(firstWhere(nodes, (node) => node.getBoundingClientRect().bottom > 0), nodes.length - 1);
    const { top, height } = nodes[at].getBoundingClientRect(), { start, words } = this.#paragraphs[at];
    return start + Math.floor(words.length * Math.min(1, Math.max(0, -top / height)));
  }
}
