"""Findings as one HTML page that needs nothing else, for mailing."""

from collections.abc import Iterable
from html import escape
from itertools import groupby

from jiaodui.documents.document import CONTEXT_REACH, Finding
from jiaodui.text.language import Language

_WORDING = {
    "en": ("Proofreading report", "Findings: {}", "Place", "Suggestion", "Reason", "Confidence"),
    "zh": ("校对报告", "共 {} 处", "位置", "建议", "原因", "把握"),
}
_STYLE = """
body { font: 16px/1.7 system-ui, sans-serif; color: #26221e; background: #fff; max-width: 62em; margin: 2em auto;
       padding: 0 1em }
h1 { font-size: 1.6em; margin: 0 } h2 { font-size: 1.05em; margin: 2em 0 .3em; overflow-wrap: anywhere }
table { border-collapse: collapse; width: 100%; table-layout: fixed }
th, td { text-align: left; vertical-align: baseline; padding: .5em .7em .5em 0; border-bottom: 1px solid #e6e0d6;
         overflow-wrap: anywhere }
p, th, td:not(:nth-child(2)) { color: #6b6359; font-size: .875em } th { font-weight: 500 }
th:first-child, th:last-child { width: 12% } th:nth-child(3) { width: 22% }
del { color: #b3261e; background: #fdeceb } ins { color: #17633a; background: #e3f4e9; text-decoration: none;
                                                  font-weight: 600 }
"""


def _row(finding: Finding) -> str:
    edit, place, *_ = finding
    before = ("…" if len(place.before) == CONTEXT_REACH else "") + escape(place.before)
    after = escape(place.after) + ("…" if len(place.after) == CONTEXT_REACH else "")
    return (
        f"<tr><td>{escape(place.where)} {place.line}:{place.column}</td>"
        f'<td lang="zh">{before}<del>{escape(edit.original)}</del><ins>{escape(edit.replacement)}</ins>{after}</td>'
        f"<td>{escape(edit.message)}</td><td>{edit.confidence:.0%}</td></tr>\n"
    )


def findings_page(findings: Iterable[tuple[str, Finding]], language: Language) -> str:
    title, total, *columns = _WORDING[language]
    found = list(findings)
    header = "".join(f"<th>{column}</th>" for column in columns)
    tables = "".join(
        f"<h2>{escape(path)}</h2>\n<table>\n<tr>{header}</tr>\n{''.join(_row(f) for _, f in rows)}</table>\n"
        for path, rows in groupby(found, key=lambda item: item[0])
    )
    return (
        f'<!doctype html>\n<html lang="{language}">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>{_STYLE}</style>\n"
        f"<h1>{title}</h1>\n<p>{total.format(len(found))}</p>\n{tables}</html>\n"
    )
