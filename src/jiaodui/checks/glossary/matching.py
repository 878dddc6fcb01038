"""The user's own words: forms to replace, terms to protect, and near-misses of those terms."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from ahocorasick_rs import AhoCorasick, Implementation

from jiaodui.checks.glossary.boundaries import cuts_a_word, inside_latin_word
from jiaodui.checks.glossary.chains import final_forms
from jiaodui.checks.glossary.rules import FORM, NEAR_MISS
from jiaodui.errors import JiaoduiError
from jiaodui.hanzi.glyphs import all_glyphs
from jiaodui.hanzi.similarity import LOOK_ALIKE, shape_likeness, slur
from jiaodui.hanzi.surnames import SURNAMES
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
        # With one character wrong, either a term's first half or its second is whole.
        self._by_half: dict[str, list[str]] = defaultdict(list)
        for term, right in entries.items():
            # Two people may well be 张伟 and 张薇.
            if term == right and len(term) > 1 + (term[0] in SURNAMES) and not term.isascii():
                self._by_half[term[: len(term) // 2]].append(term)
                self._by_half[term[len(term) // 2 :]].append(term)
        self._halves = AhoCorasick(self._by_half, implementation=Implementation.ContiguousNFA)

    @property
    def terms(self) -> list[str]:
        """What it protects, and what it writes."""
        return [*dict.fromkeys(self._entries.values())]

    def match(self, text: str, lexicon: Lexicon, language: Language, *, cautious: bool) -> Verdict:
        """If `cautious`, terms of two characters have no near-misses: too much ordinary text is one."""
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
        for start, term, offset in sorted(self._near_misses(text, lexicon), key=lambda m: (m[0], -len(m[1]), m[1])):
            if start >= done and len(term) > 1 + cautious and not taken.touch(offset, offset + 1):
                message, meant = _MESSAGES[language][1].format(term), term[offset - start]
                matches.edits.append(
                    Edit(
                        offset,
                        offset + 1,
                        text[offset],
                        meant,
                        "glossary",
                        _NEAR_MISS_CONFIDENCE,
                        (),
                        message,
                        NEAR_MISS.name,
                    )
                )
                done = start + len(term)
                matches.protected.append((start, done))
        matches.protected.extend((start, end) for _, start, end in self._single.find_matches_as_indexes(text))
        return matches

    def _near_misses(self, text: str, lexicon: Lexicon) -> Iterator[tuple[int, str, int]]:
        """Where each starts, the term, and where its one wrong character stands."""
        for _, left, right in self._halves.find_matches_as_indexes(text, overlapping=True):
            half = text[left:right]
            for term in self._by_half[half]:
                for start in {left, right - len(term)}:
                    typed = text[max(start, 0) : start + len(term)]
                    if len(typed) == len(term) and sum(map(str.__ne__, typed, term)) == 1:
                        offset = start + list(map(str.__ne__, typed, term)).index(True)
                        alike = _are_alike(text[offset], term[offset - start], strictly=len(term) == 2)
                        if alike and not _is_ordinary(text, start, start + len(term), offset, lexicon):
                            yield start, term, offset


def _are_alike(typed: str, meant: str, *, strictly: bool) -> bool:
    glyphs = all_glyphs()
    if typed not in glyphs or meant not in glyphs:
        return False
    one, other = glyphs[typed], glyphs[meant]
    if strictly:
        return one.readings[0][:-1] == other.readings[0][:-1] or shape_likeness(one, other) >= LOOK_ALIKE + 0.1
    return bool({*map(slur, one.syllables)} & {*map(slur, other.syllables)}) or shape_likeness(one, other) >= LOOK_ALIKE


def _is_ordinary(text: str, start: int, end: int, offset: int, lexicon: Lexicon) -> bool:
    """Whether the text reads well as it stands: protecting 衣见钟情 must not spoil 一见钟情."""
    if lexicon.is_word(text[start:end]) or any(a < start or b > end for a, b in lexicon.words_over(text, offset)):
        return True
    size = min(3, end - start)
    runs = (text[i : i + size] for i in range(max(start, offset - size + 1), min(offset, end - size) + 1))
    return all(is_all_han(run) and lexicon.is_usual(run) for run in runs)
