"""Vue's single-file components: the template's text, and the script's comments."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from jiaodui.documents.document import ReadOptions
from jiaodui.documents.html import INLINE, HtmlProse
from jiaodui.documents.nested import Nested, Region, Role, Screened
from jiaodui.documents.prose import never
from jiaodui.documents.source import add_source
from jiaodui.documents.strings import add_string
from jiaodui.documents.textfile import Stretch
from jiaodui.messages import tr
from jiaodui.text.edit import splice
from jiaodui.text.script import has_han

_COMMENT = r"<!--(?s:.*?)(?:-->|\Z)"
_TAG = r"""<(?P<name>/?[A-Za-z][\w.-]*+)(?>(?:[^"'<>]++|"[^"]*+"|'[^']*+')*)>"""
_TOKEN = re.compile(rf"(?P<comment>{_COMMENT})|{_TAG}|(?P<value>\{{\{{(?>(?:(?!\{{\{{|\}}\}}(?!\}}))(?s:.))*)\}}\}})")
_LANGUAGE = re.compile(r"""\slang=["']?(\w+)""")
_GRAMMARS = {"js": "javascript", "jsx": "javascript", "ts": "typescript", "tsx": "tsx"}
_ATTRIBUTE = re.compile(r"""(?<![^\s"'])([^\s="']++)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_SHOWN = re.compile(r"(?:[a-z]+-)*(?:placeholder|title|label|alt|text|content|description|message|tooltip)")


def _escape_braces(new: str) -> str | None:
    return None if re.search("[{}<>&]", new) else new


class _Template(HtmlProse):
    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        """Only a component knows whether it shows a value or compares it, so such text is never changed."""
        is_shown = not self.hidden and tag not in INLINE
        super().handle_starttag(tag, attrs)
        for found in _ATTRIBUTE.finditer(self.get_starttag_text() or "") if is_shown else ():
            if _SHOWN.fullmatch(found[1]) and has_han(text := found[found.lastindex or 0]):
                value = Nested(never)
                value.add(text, self._start + self._here() + found.start(found.lastindex or 0))
                self._stretch.prose.end_paragraph()
                add_string(value, self._stretch)


def _add_html(stretch: Stretch) -> None:
    _Template(stretch, _escape_braces).read(0, len(stretch.source))


def _add_template(stretch: Stretch, opening: re.Match[str]) -> int:
    """Returns where it ends."""
    source, first, depth, values = stretch.source, opening.end(), 1, []
    for token in _TOKEN.finditer(source, first):
        if token["value"]:
            values.append(Region(*token.span(), Role.OBJECT))
        elif token["name"] in ("template", "/template") and not token[0].endswith("/>"):
            depth += 1 if token["name"] == "template" else -1
        if not depth:
            stretch.skeleton += [source[start:end] for start, end, _ in values]
            # An expression may hold < and quotes, which HTML's parser must not see.
            masks = ((start - first, end - first, "\ufffc" * (end - start)) for start, end, _ in values)
            template = Nested()
            template.add(splice(source[first : token.start()], masks), first)
            template.read(_add_html, replace(stretch, prose=Screened(stretch.prose, values)))
            return token.end()
    raise stretch.never_closed("<template>", opening.start())


def _take_block(stretch: Stretch, opening: re.Match[str], options: ReadOptions) -> int:
    """Returns where it ends."""
    name, language = opening["name"], named[1] if (named := _LANGUAGE.search(opening[0])) else ""
    if name == "template" and language in ("", "html"):
        return _add_template(stretch, opening)
    if (end := stretch.source.find(f"</{name}", opening.end())) < 0:
        raise stretch.never_closed(f"<{name}>", opening.start())
    content = stretch.source[opening.end() : end]
    if name == "script" and (grammar := _GRAMMARS.get(language or "js")):
        script = Nested()
        script.add(content, opening.end())
        script.read(partial(add_source, grammar), stretch)
    elif name == "template" and has_han(content):
        options.unread(tr("its template is in {language}, and was not checked", language=language))
    return end


def read_vue(lines: Iterator[str], options: ReadOptions) -> list[Stretch]:
    stretch, reached = Stretch("".join(lines)), 0
    while token := _TOKEN.search(stretch.source, reached):
        reached = token.end()
        if token["comment"]:
            stretch.comments.append(token.span())
        elif token["name"] and not token[0].startswith("</") and not token[0].endswith("/>"):
            reached = _take_block(stretch, token, options)
    return [stretch]
