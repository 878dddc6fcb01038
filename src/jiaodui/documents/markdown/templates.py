"""What a site generator takes out of a page before it reads the Markdown: shortcodes, includes and JSX."""

import re
from bisect import bisect_left
from collections import defaultdict

from jiaodui.documents.embedded import TEMPLATE_VALUE
from jiaodui.documents.nested import Region, Role
from jiaodui.text.script import HAN

_LINE_START = r"(?<![^\r\n])"
_TAG_NAME = r"[A-Za-z][A-Za-z0-9_./:-]*+"
_ELEMENT_NAME = rf"[A-Za-z{HAN}][\w./:-]*+"
_LINE_END = r"(?:\r\n?+|\n)"
# What a shortcode holds between its braces. A sentence that ends its paragraph shows that they were only spoken of.
_NO_PARAGRAPH_END = rf"(?![。！？][ \t]*{_LINE_END}[ \t]*[\r\n])"
_OPENING = re.compile(
    rf"{_LINE_START}(?P<margin>[ \t>]*+(?:(?:[-+*]|\d+[.)])[ \t]++)?)(?:"
    r"(?P<fence>`{3,}+(?![^\r\n`]*`)|~{3,}+)"
    r"|(?P<snippets>-+8<-+[ \t]*[\r\n](?s:.*?)(?:-+8<-+|(?=[，。])|\Z))"
    r"|(?P<include>(?:;?-+8<-+|<<<|@import|!include|!INCLUDE)[ \t]+[\"'@./\w][^\r\n]*|\*\[[^\]\r\n]+\]:)"
    r"|(?P<module>import[ \t]+(?:type[ \t]+)?(?:[\"']|[{*]|[\w$]+(?:,|[ \t]+from\b))"
    r"|export[ \t]+(?:[{*]|(?:const|let|var|function|class|default|async)\b)))"
    r"|(?P<literal>\\.|(?P<ticks>`++)"
    r"(?>(?:[^`\r\n]++|(?:\r\n?+|\n)(?![ \t>]*(?:[\r\n]|```))|(?!(?P=ticks)(?!`))`++)*)`++)"
    r"|(?P<comment><!--|\{/\*)"
    rf"|(?P<shortcode>\{{\{{(?P<delimiter>[<%])\s*(?P<hugo>/?\s*{_TAG_NAME})"
    rf"(?>(?:{_NO_PARAGRAPH_END}[^{{}}]|\{{(?!\{{[<%])|\}}(?<![>%]\}}))*)\}}\}}"
    rf"|\{{%-?\s*(?P<liquid>/?{_TAG_NAME})(?>(?:{_NO_PARAGRAPH_END}[^{{%]|\{{(?!%)|%(?!\}}))*)%\}})"
    rf"|(?P<value>{TEMPLATE_VALUE}"
    r"|\{%[^{}，。]*%\}|\{[!*#][^{}\r\n]*\}|\[![A-Za-z]+\][+-]?"
    r"|\{:?[ \t]*(?:[.#]\w|-[ \t]+[.#]|[A-Za-z][\w-]*=)[^{}\r\n]*\})"
    rf"|<(?P<element>/?{_ELEMENT_NAME}(?=[\s/>])(?<!:)|/?(?=>))|(?P<expression>\{{)"
)
_COMMENT_ENDS = {"<!--": re.compile("-->"), "{/*": re.compile(r"\*/\s*\}")}
_FENCE_END = re.compile(rf"{_LINE_START}([ \t>]*+)(`{{3,}}+|~{{3,}}+)[ \t]*(?![^\r\n])")
_BLOCK_END = re.compile(rf"(?:\{{\{{[<%]\s*/\s*|\{{%-?\s*(?:end_?|/)|</)({_ELEMENT_NAME})[^<>{{}}]*+(?:>?\}}+|>)")
_BLANK_LINE = rf"{_LINE_END}[ \t]*+(?=[\r\n])"
_JAVASCRIPT = re.compile(
    r""""(?>(?:[^"\\\r\n]++|\\.)*)"|'(?>(?:[^'\\\r\n]++|\\.)*)'|`(?>(?:[^`\\]++|\\(?s:.))*)`"""
    r"|(?<![^\s{(,;])//[^\r\n]*|(?<![^\s{(,;])/\*(?>(?:[^*/]++|\*(?!/)|/(?!\*))*)\*/"
    r"|(?<=[=(,:]) ?/(?![/*> ])(?>(?:[^/\\\[\r\n]|\\.|\[[^\]\r\n]{0,80}\]){1,200})/"
    rf"|[{{}}<>()\[\]]|(?P<blank>{_BLANK_LINE})"
)
_GOES_ON = re.compile(r"\s*[\r\n](?:[ \t]+[.?:+|&]|[)\]}])")
_PICKED = re.compile(r"""(?<![\w-])(?:default|active|selected|initial)[\w-]*=\{?["']([^"'{}]+)["']""")
_FOREIGN = re.compile(r"""\slang=["'](?:ja|ko)(?![a-z])""")
_CAPTION = re.compile(r"""(?<![\w:-])(?:alt|caption|title|summary|description)=(?:"([^"{}]*)"|'([^'{}]*)')""")
_CODE = re.compile(
    r"code|highlight|mermaid|math|uml|graphviz|chart|kroki|markmap|terminal|console|shell|script|style|comment"
    r"|^(?:raw|rawhtml|verbatim|text|tex|katex|latex|pre|kbd|samp|var|svg|gist|goat|viz|typeit|capture)$",
    re.IGNORECASE,
)
_PROSE = re.compile(
    r"note|tip|hint|warn|caution|danger|info|alert|notice|callout|admonition|quote|details|expand|fold|collapse|hide"
    r"|spoiler|center|column|step|card|timeline|^(?:if|unless|for|block|tabs?|lead|cq)$",
    re.IGNORECASE,
)
_COMPONENT = re.compile(
    rf"</?[A-Z][A-Za-z0-9.]*+\s*(?:/?>|[{{:@A-Za-z])|<[A-Za-z]*+[{HAN}]\w*+(?:\s*/>|\s+[\w:@-]+=\S)"
)
_LANGUAGE = re.compile(r"\b(?:code)?lang[=:]|\bhighlight=")
_CODE_ELEMENTS = {"code", "pre", "kbd", "samp", "var", "script", "style", "svg", "math", "Code", "CodeBlock", "Mermaid"}
_INLINE_ELEMENTS = {"a", "b", "i", "u", "s", "em", "strong", "span", "mark", "sub", "sup", "small", "del", "Link"}
_NEARBY_FENCES = 200


class Templates:
    """`regions` are to be kept out of the prose, and what is `doubtful` may be code or a name."""

    def __init__(self, source: str, start: int, *, is_mdx: bool) -> None:
        self.regions: list[Region] = []
        self.comments: list[tuple[int, int]] = []
        self._source, self._has_jsx, self._is_mdx, self._is_unbalanced = source, is_mdx, is_mdx, False
        self.doubtful: list[tuple[int, int]] = []
        self._unclosed: set[str] = set()
        self._picked = set(_PICKED.findall(source, start))
        self._fence_ends = list(_FENCE_END.finditer(source, start))
        self._block_ends: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for found in _BLOCK_END.finditer(source, start):
            self._block_ends[found[0][0] + found[1]].append(found.span())
        while found_next := _OPENING.search(source, start):
            start = self._take(found_next)

    def _hide(self, start: int, end: int, role: Role = Role.BREAK) -> int:
        if start < end:
            self.regions.append(Region(start, end, role))
        return end

    def _hide_tag(self, start: int, end: int, role: Role) -> int:
        for caption in _CAPTION.finditer(self._source, start, end):
            first, last = caption.span(caption.lastindex or 0)
            self._hide(start, first)
            # A tab may be picked by its title.
            self.doubtful += [(first, last)] * (self._source[first:last] in self._picked)
            start, role = last, Role.BREAK
        return self._hide(start, end, role)

    def _take(self, found: re.Match[str]) -> int:
        """Returns where to go on."""
        start, end = found.span(found.lastgroup or 0)
        match found.lastgroup:
            case "fence":
                return self._fence(found)
            case "snippets" | "include":
                return self._hide(start, end)
            case "module" if not found["margin"]:
                # Docusaurus reads .md as MDX too.
                self._has_jsx = True
                return self._hide(start, self._javascript_end(start, ""))
            case "comment" if (self._is_mdx or found[0].startswith("{")) and found[0] not in self._unclosed:
                closing = _COMMENT_ENDS[found[0]].search(self._source, end)
                if not closing:
                    self._unclosed.add(found[0])
                    return end
                end = closing.end()
                self.comments.append((start, end))
                return self._hide(start, end, Role.OBJECT)
            case "shortcode":
                return self._shortcode(found)
            case "value" if self._source[max(0, start - 4) : start].rstrip().endswith(":::"):
                return self._hide_tag(start, end, Role.BREAK)
            case "value":
                return self._hide(start, end, Role.OBJECT)
            case "element":
                return self._element(found.start(), found["element"])
            case "expression" if self._has_jsx:
                return self._hide(start, self._javascript_end(start, "}"), Role.OBJECT)
        return end

    def _fence(self, found: re.Match[str]) -> int:
        """CommonMark sees a fence only at some indents; generators see it at any."""
        first = bisect_left(self._fence_ends, found.end(), key=re.Match.start)
        for closing in self._fence_ends[first : first + _NEARBY_FENCES]:
            if closing[2].startswith(found["fence"]) and abs(len(closing[1]) - len(found["margin"])) < 4:
                return self._hide(found.start("fence"), closing.end())
        return found.end()

    def _block_end(self, name: str, start: int) -> int | None:
        ends = self._block_ends.get(name, [])
        index = bisect_left(ends, (start, 0))
        return ends[index][1] if index < len(ends) else None

    def _shortcode(self, found: re.Match[str]) -> int:
        start, end = found.span()
        name = found["hugo"] or found["liquid"]
        closed = None if found[0].rstrip("}>% ").endswith("/") else self._block_end("{" + name, end)
        if closed and (_CODE.search(name) or _LANGUAGE.search(found[0])):
            return self._hide(start, closed)
        if name in ("highlight", "codeblock", "raw"):
            self.doubtful.append((end, len(self._source)))
        self._hide_tag(start, end, Role.OBJECT)
        # Hugo promises Markdown inside {{% %}}. Inside any other tag, what the text is depends on the site's theme.
        if closed and found["delimiter"] != "%" and not _PROSE.search(name):
            self.doubtful.append((end, closed))
        return end

    def _element(self, start: int, name: str) -> int:
        # Chinese in angle brackets is text, unless it is closed as a tag is.
        is_paired = not name.isascii() and "<" + name.lstrip("/") in self._block_ends
        is_component = is_paired or _COMPONENT.match(self._source, start) is not None
        if not (self._has_jsx or is_component):
            return start + 1
        end = self._javascript_end(start + 1, ">")
        if self._source[end - 1] != ">":
            return end
        if (name in _CODE_ELEMENTS or _FOREIGN.search(self._source, start, end)) and self._source[end - 2] != "/":
            return self._hide(start, self._block_end("<" + name, end) or end, Role.OBJECT)
        if name.lstrip("/") in _INLINE_ELEMENTS:
            return self._hide(start, end, Role.STYLE)
        return self._hide_tag(start, end, Role.OBJECT if is_component or name == "img" else Role.BREAK)

    def _javascript_end(self, start: int, closer: str) -> int:
        """After the `closer` that stands outside all braces, or at the first blank line that does."""
        source, depth, brackets, first_blank = self._source, 0, 0, None
        for token in _JAVASCRIPT.finditer(source, start):
            depth += (token[0] == "{") - (token[0] == "}")
            if not closer and not depth:
                brackets += (token[0] in ("(", "[")) - (token[0] in (")", "]"))
            if depth <= 0 and token[0] == closer:
                return token.end()
            if depth <= 0 and token[0] == "<" and closer == ">":
                return token.start()
            if token.lastgroup == "blank":
                line = source[max(start, token.start() - 20) : token.start()].rstrip()
                goes_on = not closer and (
                    line.endswith(("=", "=>", *",+?:|&")) or _GOES_ON.match(source, token.start())
                )
                if (depth <= 0 and brackets <= 0 and not goes_on) or self._is_unbalanced:
                    return token.start()
                first_blank = first_blank or token.start()
        # Looking this far again for each brace would take quadratic time.
        self._is_unbalanced = True
        return (max(depth, brackets) > 0 and first_blank) or len(source)
