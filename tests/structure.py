"""The property that every format must have: whatever an edit brings in, the document's structure stays."""

import io
import random
import re

from jiaodui import Edit
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.formats import open_document

SIGNS = [
    *"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~ ，。“（字a", "", "", "- ", "# ", "> ", "1. ", "**", "--", "-->", "---", "::", ".. ",
    "<b>", "</p>", "<!--", "&amp;", "{{", "$$", "```", "    ", "[a]", "(a)", ": ", " #", "\\N", "=1+1", "两个字",
]  # fmt: skip


def _edits(text, chance):
    """Like a glossary's, a rule's or the model's: replacements, insertions and deletions, often at the edges."""
    edits, reached = [], 0
    for char in re.finditer(r"[^\s\ufffc]", text):
        start = char.start()
        at_edge = not text[start - 1 : start].isalnum() or not text[start + 1 : start + 2].isalnum()
        if start < reached or chance.random() > (0.3 if at_edge else 0.05):
            continue
        old, new = text[start : start + chance.choice([0, 1, 1, 1, 2, 4])].partition("\n")[0], chance.choice(SIGNS)
        if old != new:
            kind = chance.choice(["glossary", "glossary", "punctuation"]) if old else "missing"
            edits.append(Edit(start, start + len(old), old, new, kind, 1.0))
            reached = start + len(old) + 1
    return edits


def findings_in(document, glossary):
    """As a checker would find them, without loading one. A word that maps to itself gives a note."""
    return [
        finding
        for part in document.parts()
        for finding in part.vetted([*filter(None, map(part.finding, _matches(part.text, glossary)))])
    ]


def _matches(text, glossary):
    found = ((m, new) for old, new in glossary.items() for m in re.finditer(re.escape(old), text))
    return sorted((Edit(*m.span(), m[0], new, "glossary", 1.0, (), "原因") for m, new in found), key=lambda e: e.start)


def rewritten(extension, content, glossary, *, tracked=False, **options):
    document, output = open_document(content, extension, ReadOptions(**options)), io.BytesIO()
    findings = [f for f in findings_in(document, glossary) if f.writable or (tracked and f.is_note)]
    document.write(output, findings, tracked=tracked)
    return output.getvalue()


def assert_structure_holds(extension, content, structure, rounds=25):
    """`structure` gives another parser's view of a file's bytes, without the prose."""
    expected, written = structure(content), 0
    for seed in range(rounds):
        chance, findings = random.Random(seed), []
        document = open_document(content, extension, ReadOptions("utf-8"))
        for part in document.parts():
            found = list(filter(None, map(part.finding, _edits(part.text, chance))))
            findings += [finding for finding in part.vetted(found) if finding.writable]
        output = io.BytesIO()
        document.write(output, findings, tracked=False)
        assert structure(output.getvalue()) == expected, output.getvalue().decode(errors="replace")
        written += len(findings)
    assert written >= rounds, "hardly any edit was written, so this shows nothing"
