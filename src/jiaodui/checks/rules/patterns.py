"""For rules that a regular expression finds."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from jiaodui.checks.rule import Context, Finder, Hit

Match = re.Match[str]
Condition = Callable[[Match, Context], object]


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """On first use: a class of all the Han characters takes milliseconds, and every command imports the rules."""
    return re.compile(pattern, re.MULTILINE)


def hit_at(match: Match, replacement: str | None = None, **details: object) -> Hit:
    """On the group named `at`, or else the whole match. Named groups are details, and `first` and `last` claims."""
    start, end = match.span("at" if "at" in match.re.groupindex else 0)
    ends = [match.span(name) for name in ("first", "last") if match.groupdict().get(name)]
    return Hit(start, end, replacement, match.groupdict("") | details, claims=ends)


def matching(
    pattern: str, replacement: str | Callable[[Match], str | None] | None = None, *, when: Condition | None = None
) -> Finder:
    """`replacement` is a template as in `re.sub`, or a function of the match. None makes a note."""

    def find(context: Context) -> Iterator[Hit]:
        for match in compiled(pattern).finditer(context.text):
            if when is None or when(match, context):
                new = replacement(match) if callable(replacement) else replacement and match.expand(replacement)
                yield hit_at(match, new)

    return find


def any_of(*finders: Finder) -> Finder:
    return lambda context: (hit for find in finders for hit in find(context))
