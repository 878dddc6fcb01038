"""What a user's rule looks for: any of some words, or a pattern."""

import re
from collections.abc import Callable, Iterator, Sequence
from time import thread_time
from typing import NamedTuple

import re2
from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from jiaodui.errors import JiaoduiError, with_detail
from jiaodui.messages import tr

LONGEST_MATCH = 1000
_LARGEST_PROGRAM = 20_000
_SECONDS, _SECONDS_A_CHARACTER = 5, 0.0001
_ESCAPE = r"\\u([0-9A-Fa-f]{4})|\\."
_LOOKAROUND = r"\(\?<?[=!]"
_GROUP = r"\\(\d)|\$(\d)|\\g<(\w+)>|\\(\\)"


class Found(NamedTuple):
    start: int
    end: int
    replacement: str | None


Tick = Callable[[], None]


class Budget:
    """RE2 finds one match in linear time, but many searches by many patterns could still take hours."""

    def __init__(self, text: str) -> None:
        self._deadline = thread_time() + _SECONDS + _SECONDS_A_CHARACTER * len(text)

    def tick_for(self, where: str) -> Tick:
        def tick() -> None:
            if thread_time() > self._deadline:
                raise JiaoduiError(tr("{where}: the rules take too long on this text; simplify them", where=where))

        return tick


class Words:
    def __init__(self, words: Sequence[str], replacement: str | None = None) -> None:
        self._matcher = AhoCorasick(words, MatchKind.LeftmostLongest, implementation=Implementation.ContiguousNFA)
        self._replacement = replacement

    def find(self, text: str, tick: Tick) -> Iterator[Found]:
        tick()
        for _, start, end in self._matcher.find_matches_as_indexes(text):
            tick()
            yield Found(start, end, self._replacement)


class Pattern:
    """Raises JiaoduiError if it cannot be compiled."""

    def __init__(self, source: str, replacement: str | None = None) -> None:
        options = re2.Options()
        options.log_errors, options.never_nl, options.max_mem = False, True, 1 << 20
        # RE2 writes \u4e00 as \x{4e00}.
        source = re.sub(_ESCAPE, lambda escape: rf"\x{{{escape[1]}}}" if escape[1] else escape[0], source)
        try:
            self._pattern = re2.compile(f"(?m){source}", options)
        except re2.error as error:
            if re.search(_LOOKAROUND, source):
                raise JiaoduiError(tr("a pattern cannot look ahead or behind; use `except` or a group")) from None
            reason = error.args[0].decode(errors="replace").replace("(?m)", "", 1)
            raise JiaoduiError(with_detail(tr("not a valid pattern"), reason)) from None
        if self._pattern.programsize > _LARGEST_PROGRAM:
            raise JiaoduiError(tr("the pattern is too large; split it, or list `words`"))
        self._replacement = replacement
        for reference in re.finditer(_GROUP, replacement or ""):
            if not reference[4] and self._group(reference) is None:
                raise JiaoduiError(
                    tr("the replacement has {group}, but the pattern has no such group", group=reference[0])
                )

    def _group(self, reference: re.Match[str]) -> int | None:
        name = reference[reference.lastindex or 0]
        number: int | None = int(name[:9]) if name.isdecimal() else self._pattern.groupindex.get(name)
        return None if number is None or number > self._pattern.groups else number

    def find(self, text: str, tick: Tick) -> Iterator[Found]:
        """A window at a time, so that no search is long. A character on either side keeps ^, $ and \\b true."""
        done = 0
        while done < len(text):
            tick()
            left, last_start = max(0, done - 1), done + LONGEST_MATCH
            window = text[left : last_start + LONGEST_MATCH + 1]
            for match in self._pattern.finditer(window, done - left, last_start + LONGEST_MATCH - left):
                tick()
                start, end = left + match.start(), left + match.end()
                if start >= last_start:
                    break
                if end > start:
                    done = end
                    yield Found(start, end, self._expanded(match.group))
            done = max(done, last_start)

    def _expanded(self, group: Callable[[int | None], str | None]) -> str | None:
        return self._replacement and re.sub(_GROUP, lambda r: r[4] or group(self._group(r)) or "", self._replacement)


Search = Words | Pattern
