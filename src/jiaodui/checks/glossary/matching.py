"""The user's own words: forms to replace, terms to protect, and near-misses of those terms."""

import re
from collections.abc import Mapping
from dataclasses import replace

from ahocorasick_rs import AhoCorasick, Implementation

from jiaodui.checks.glossary.boundaries import cuts_a_word, inside_latin_word
from jiaodui.checks.glossary.chains import final_forms
from jiaodui.checks.glossary.near_misses import NearMisses
from jiaodui.checks.glossary.rules import FORM, NEAR_MISS
from jiaodui.errors import JiaoduiError
from jiaodui.lexicon.words import Lexicon
from jiaodui.messages import tr
from jiaodui.text.edit import Edit, Spans, Verdict
from jiaodui.text.language import Language
from jiaodui.text.script import is_all_han

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_NEAR_MISS_CONFIDENCE = 0.9
_MESSAGES = {
    "en": ("the glossary gives this form", "nearly the glossary's term {}"),
    "zh": ("词表规定的写法", "与词表中的“{}”相近"),
}


class Glossary:
    def __init__(self, entries: Mapping[str, str]) -> None:
        for wrong, right in entries.items():
            if not (isinstance(wrong, str) and isinstance(right, str) and wrong.strip()):
                raise JiaoduiError(
                    tr("a glossary maps text to text, not {wrong!r} to {right!r}", wrong=wrong, right=right)
                )
            if _CONTROL.search(wrong + right):
                raise JiaoduiError(
                    tr("the glossary entry {wrong!r} {right!r} holds a control character", wrong=wrong, right=right)
                )
        self._entries = final_forms(entries)
        # Right forms are matched too: one that holds its wrong form must not be replaced again.
        self._forms = {right: right for right in entries.values() if len(right) > 1} | self._entries
        self._matcher = AhoCorasick(self._forms, implementation=Implementation.ContiguousNFA)
        # Nor may another checker turn one character back. The 的 of `的的 的` is too common to be kept from all.
        single = {r for wrong, r in self._entries.items() if len(r) == 1 and (len(wrong) == 1 or not is_all_han(r))}
        self._single = AhoCorasick(single)
        self._near_misses = NearMisses([term for term, right in entries.items() if term == right])

    @property
    def terms(self) -> list[str]:
        """What it protects, and what it writes."""
        return [*dict.fromkeys(self._entries.values())]

    def match(self, text: str, lexicon: Lexicon, language: Language) -> Verdict:
        matches = Verdict([], [])
        found = self._matcher.find_matches_as_indexes(text, overlapping=True)
        whole = sorted((start, -end) for _, start, end in found if not inside_latin_word(text, start, end))
        # A wrong form may also begin before a protected term and run into it.
        terms = Spans((a, -b) for a, b in whole if self._entries.get(text[a:-b]) == text[a:-b])
        done = 0
        for start, end in ((start, -end) for start, end in whole):
            form = text[start:end]
            if self._forms[form] == form:
                matches.protected.append((start, end))
                done = max(done, end)
            elif (
                start >= done
                and not terms.touch(end, end)
                and not cuts_a_word(text, start, end, self._forms[form], lexicon)
            ):
                right, message = self._forms[form], _MESSAGES[language][0]
                matches.edits.append(Edit(start, end, form, right, "glossary", 1.0, (), message, FORM.name))
                done = end
        taken = Spans(matches.protected + [(edit.start, edit.end) for edit in matches.edits])
        done = 0
        for miss in self._near_misses.find(text, lexicon):
            start, end, new = miss.change
            if miss.start >= done and not taken.touch(start, end):
                message = _MESSAGES[language][1].format(miss.term)
                edit = Edit(start, end, text[start:end], new, "glossary", _NEAR_MISS_CONFIDENCE, (), message)
                matches.edits.append(replace(edit, rule=NEAR_MISS.name))
                done = miss.start + len(miss.typed)
                matches.protected.append((miss.start, done))
        matches.protected.extend((start, end) for _, start, end in self._single.find_matches_as_indexes(text))
        return matches
