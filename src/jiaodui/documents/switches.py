"""Comments that turn checking off: all of it, some rules, or the findings in some words."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from jiaodui.checks.registry import FAMILIES, is_under, rules_under
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.text.edit import Edit, Spans

_ACTIONS = ("off", "on", "ignore-line", "ignore-next-line")
_SWITCH = re.compile(r"jiaodui[:：]\s*([A-Za-z][A-Za-z_-]*)")
_TARGET = re.compile(
    r"""[ \t,，]*(?:(?P<rule>[a-z]+(?:\.[a-z0-9_]+(?:-[a-z0-9_]+)*)*)|["“「](?P<words>[^"”」\r\n]+)["”」])"""
)
_DOTTED = re.compile(r"[a-z]{4,}\.[a-z]{4}")
"""Meant as a rule's name, even if misspelt; `e.g` and `example.com` are not."""
_LINE_END = re.compile(r"\r\n?|\n|\Z")
_FILLED = re.compile(r"[^\s>]")
"""In a Markdown quotation, an empty line is a lone `>`."""

Span = tuple[int, int]


class _Target(NamedTuple):
    """With neither, everything."""

    rule: str = ""
    words: str = ""


_EVERYTHING = _Target()


class SwitchedOff:
    """What the comments silence in one stretch of a file."""

    def __init__(self, source: str, spans: dict[_Target, list[Span]]) -> None:
        self.spans = spans.pop(_EVERYTHING, [])
        """Where nothing is checked."""
        self._by_rule = {target.rule: Spans(found) for target, found in spans.items() if target.rule}
        self._words = Spans(
            match.span()
            for target, found in spans.items()
            if target.words
            for span in found
            for match in re.compile(re.escape(target.words)).finditer(source, *span)
        )

    def silences(self, edit: Edit, start: int, end: int) -> bool:
        """`start` and `end` are the edit's place in the stretch."""
        if start == end:
            start, end = start - 1, end + 1
        named = (spans for rule, spans in self._by_rule.items() if is_under(edit.rule, rule))
        return any(spans.touch(start, end) for spans in (self._words, *named))


class Switches:
    """Fed the comments of each stretch of a file in turn; a switch may reach from one stretch into the next."""

    def __init__(self, warn: Callable[[str], object] = str) -> None:
        self._warn = warn
        self._off: set[_Target] = set()
        self._for_next_line: list[_Target] = []

    def read(self, source: str, comments: list[Span], first_line: int) -> SwitchedOff:
        spans: dict[_Target, list[Span]] = defaultdict(list)
        off_from = dict.fromkeys(self._off, 0)

        def silence(targets: list[_Target], start: int, end: int) -> None:
            for target in targets:
                spans[target].append((start, end))

        def silence_next_line(targets: list[_Target], start: int, after: int) -> None:
            filled = _FILLED.search(source, after)
            silence(targets, start, _line_end(source, filled.start()) if filled else len(source))
            self._for_next_line += [] if filled else targets

        waiting, self._for_next_line = self._for_next_line, []
        silence_next_line(waiting, 0, 0)
        for action, targets, start, end in self._switches(source, comments, first_line):
            if action == "off":
                off_from = dict.fromkeys(targets, start) | off_from
            elif action == "on":
                for target in filter(off_from.__contains__, list(off_from) if targets == [_EVERYTHING] else targets):
                    silence([target], off_from.pop(target), end if target.words else start)
            elif action == "ignore-line":
                silence(targets, _line_start(source, start), _line_end(source, end))
            else:
                silence_next_line(targets, start, _line_end(source, end))
        for target, start in off_from.items():
            silence([target], start, len(source))
        self._off = set(off_from)
        return SwitchedOff(source, spans)

    def _switches(self, source: str, comments: list[Span], line: int) -> Iterator[tuple[str, list[_Target], int, int]]:
        counted = 0
        for start, end in sorted(comments):
            if not (found := _SWITCH.search(source, start, end)):
                continue
            line += len(_LINE_END.findall(source, counted, start)) - 1
            counted = start
            # The hyphens of a closing --> may follow at once.
            if (action := found[1].rstrip("-")) in _ACTIONS:
                # Some parsers count a line's end into its comment.
                end = start + len(source[start:end].rstrip("\r\n"))
                yield action, self._targets(source[found.end() : end], line), start, end
            else:
                self._warn(
                    tr(
                        "line {line}: the comment does nothing; after jiaodui: write one of {actions}",
                        line=line,
                        actions=", ".join(_ACTIONS),
                    )
                )

    def _targets(self, text: str, line: int) -> list[_Target]:
        """Whatever follows the rules and the quoted words is the writer's reason."""
        targets: list[_Target] = []
        reached = 0
        while found := _TARGET.match(text, reached):
            if (rule := found["rule"] or "") and rule.partition(".")[0] not in FAMILIES and not _DOTTED.match(rule):
                # In "name of a ship", the first word is no family of rules.
                while targets and targets[-1].rule in FAMILIES:
                    targets.pop()
                break
            targets.append(_Target(rule, found["words"] or ""))
            reached = found.end()
        for rule in filter(None, (target.rule for target in targets)):
            try:
                rules_under(rule)
            except JiaoduiError as error:
                self._warn(tr("line {line}: {problem}", line=line, problem=error))
        return targets or [_EVERYTHING]


def _line_end(source: str, offset: int) -> int:
    found = _LINE_END.search(source, offset)
    return found.end() if found else len(source)


def _line_start(source: str, offset: int) -> int:
    start = source.rfind("\n", 0, offset) + 1
    return max(start, source.rfind("\r", start, offset) + 1)
