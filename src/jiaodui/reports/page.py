"""Findings as one HTML page that needs nothing else, for mailing."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import groupby

from jiaodui.checks.registry import rule_named
from jiaodui.documents.document import Finding
from jiaodui.reports.headings import HEADINGS
from jiaodui.reports.terminal import readable
from jiaodui.reports.totals import Coverage, by_class, rate
from jiaodui.text.language import Language

_STYLE = """
body { font: 16px/1.7 system-ui, sans-serif; color: #26221e; background: #fff; max-width: 62em; margin: 2em auto;
       padding: 0 1em }
h1 { font-size: 1.6em; margin: 0 } h2 { font-size: 1.05em; margin: 2em 0 .3em; overflow-wrap: anywhere }
table { border-collapse: collapse; width: 100%; table-layout: fixed; margin-bottom: 1.5em }
th, td { text-align: left; vertical-align: baseline; padding: .5em .7em .5em 0; border-bottom: 1px solid #e6e0d6;
         overflow-wrap: anywhere }
p, th, .findings td:not(:nth-child(2)) { color: #6b6359; font-size: .875em } th { font-weight: 500 }
.findings th:first-child { width: 16% } .findings th:nth-child(3) { width: 28% } .findings th:last-child { width: 9% }
.totals { max-width: 28em } .totals td { padding-block: .2em } .totals tr:last-child { font-weight: 600 }
.totals :is(td, th):not(:first-child) { text-align: right; font-variant-numeric: tabular-nums }
.unchecked th { color: #b3261e } small { display: block }
del { color: #b3261e; background: #fdeceb } mark { color: inherit; background: #fdf0c2 }
ins { color: #17633a; background: #e3f4e9; text-decoration: none; font-weight: 600 }
"""


def _text(text: str) -> str:
    return escape(readable(text))


def _table(name: str, header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """The cells are HTML."""
    head = "".join(f"<th>{cell}</th>" for cell in header)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>\n" for row in rows)
    return f'<table class="{name}">\n<tr>{head}</tr>\n{body}</table>\n'


def _cells(finding: Finding, language: Language) -> list[str]:
    edit, place = finding.edit, finding.place
    before, marked, after = map(_text, finding.sentence)
    change = f"<mark>{marked}</mark>" if finding.is_note else f"<del>{marked}</del><ins>{_text(edit.replacement)}</ins>"
    where = place.in_words()
    source = rule_named(edit.rule).source.said_in(language)
    return [
        f"{_text(where)} {place.line}:{place.column}<small>{_text(place.heading)}</small>",
        f'<span lang="zh">{before}{change}{after}</span>',
        f"{_text(edit.message)}<small>{edit.rule} · {_text(source)}</small>",
        "" if finding.is_note else f"{edit.confidence:.0%}",
    ]


def _summary(findings: Sequence[Finding], coverage: Coverage, language: Language) -> str:
    words = HEADINGS[language]
    checked = f"{words.files} {coverage.files:,} · {words.characters} {coverage.characters:,}"
    totals = [*by_class(findings, language), (words.total, len(findings))]
    rows = ((name, str(count), f"{rate(count, coverage):.2f}") for name, count in totals)
    unchecked = [(_text(names), _text(reason)) for names, reason, _ in coverage.unchecked()]
    return (
        f"<p>{words.in_all.format(len(findings))} · {checked}</p>\n"
        + (_table("totals", (words.kind, words.findings, words.rate), rows) if findings else "")
        + (_table("unchecked", (words.unchecked, words.reason), unchecked) if unchecked else "")
    )


def findings_page(findings: Iterable[tuple[str, Finding]], coverage: Coverage, language: Language) -> str:
    words, found = HEADINGS[language], list(findings)
    header = words.place, words.suggestion, words.reason, words.confidence
    tables = "".join(
        f"<h2>{_text(path)}</h2>\n{_table('findings', header, (_cells(finding, language) for _, finding in rows))}"
        for path, rows in groupby(found, key=lambda item: item[0])
    )
    return (
        # Left in the folder that it reports on, it must not be checked in its turn.
        f'<!doctype html>\n<!-- jiaodui: off -->\n<html lang="{language}">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{words.report}</title>\n<style>{_STYLE}</style>\n<h1>{words.report}</h1>\n"
        f"{_summary([finding for _, finding in found], coverage, language)}{tables}</html>\n"
    )
