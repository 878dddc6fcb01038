"""Which HTML elements are open, given that the standard lets some end tags be left out.

The parsers that build a tree by those rules keep no positions, so the rules that bear on prose are here.
"""

from jiaodui.documents import limits

_BLOCKS = {
    "address", "article", "aside", "blockquote", "center", "dd", "details", "dialog", "div", "dl", "dt", "fieldset",
    "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hgroup", "hr", "li",
    "main", "menu", "nav", "ol", "p", "pre", "search", "section", "summary", "table", "ul",
}  # fmt: skip
_SECTIONS = {"tbody", "tfoot", "thead"}
_CELLS = {"td", "th", "tr"} | _SECTIONS
_RUBY = {"rb", "rp", "rt", "rtc"}
# A browser keeps or reopens these around whatever starts in them.
_SEALED = {"button", "code", "math", "object", "pre", "select", "svg", "table", "template", "textarea", "tt"}
# For each element that needs no end tag: the start tags that end it, and the elements from inside which they do not.
_ENDED_BY = {
    "p": (_BLOCKS, _SEALED),
    "li": ({"li"}, _SEALED | {"menu", "ol", "ul"}),
    **dict.fromkeys(("dd", "dt"), ({"dd", "dt"}, _SEALED | {"dl"})),
    **dict.fromkeys(("rb", "rp", "rt"), (_RUBY, {"ruby"})),
    "option": ({"option", "optgroup"}, _SEALED),
    "optgroup": ({"optgroup"}, _SEALED),
    **dict.fromkeys(("caption", "colgroup"), (_CELLS | {"caption", "colgroup"}, {"table"})),
    **dict.fromkeys(("td", "th"), (_CELLS, {"table"})),
    "tr": (_SECTIONS | {"tr"}, {"table"}),
    **dict.fromkeys(_SECTIONS, (_SECTIONS, {"table"})),
    "head": ({"body"}, _SEALED),
}


class OpenElements:
    def __init__(self) -> None:
        self._tags: list[str] = []
        self._states: list[tuple[bool, bool]] = [(False, False)]
        """Outside all of them, and within each: whether it is code, and whether it is in another language."""

    @property
    def hidden(self) -> bool:
        """Whether what stands here is no Chinese prose."""
        return any(self._states[-1])

    def push(self, tag: str, *, is_code: bool, is_foreign: bool | None) -> None:
        """`is_foreign` is None for an element that names no language."""
        in_code, in_foreign = self._states[-1]
        self._states.append((is_code or in_code, in_foreign if is_foreign is None else is_foreign))
        self._tags.append(tag)
        if len(self._tags) > limits.NESTING:
            limits.require_depth(sum(tag not in _ENDED_BY for tag in self._tags))

    def close(self, tag: str) -> None:
        if tag in self._tags:
            self._close_from(len(self._tags) - 1 - self._tags[::-1].index(tag))

    def close_implied_by(self, starting: str) -> None:
        for depth, tag in enumerate(self._tags):
            enders, shields = _ENDED_BY.get(tag, (set(), set()))
            if starting in enders and shields.isdisjoint(self._tags[depth + 1 :]):
                self._close_from(depth)
                return

    def _close_from(self, depth: int) -> None:
        del self._tags[depth:], self._states[depth + 1 :]
