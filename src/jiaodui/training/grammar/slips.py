"""Drops, adds and moves words in clean text, and repeats slips that were seen in real text.

A native writer's mix follows the errors in raw manuscripts; a learner's is a guess.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from random import Random

import rjieba

from jiaodui.hanzi.glyphs import all_glyphs
from jiaodui.scoring.pairs import Pair
from jiaodui.text.alignment import Change, align
from jiaodui.text.edit import splice
from jiaodui.text.script import has_han
from jiaodui.training.grammar.phrases import Phrases
from jiaodui.training.recipe import Writer

Word = tuple[str, int, int]
"""Its text, start and end."""
Way = Callable[[str, list[Word], Random], Change | None]

_WRONG_MARKS = {"，": "。、", "。": "，？", "？": "。", "、": "，。", "：": "，。"}
_MARK = re.compile(f"[{''.join(_WRONG_MARKS)}]")
_TRIES = 4
_KEPT_THOUGH_USUAL = 0.15
_ONE_NEIGHBOUR = 0.3
"""The weight of an addition that was seen beside only one of these two characters."""


class Slipper:
    def __init__(self, clean: Sequence[str], real: Iterable[Pair], writer: Writer = "native") -> None:
        self._phrases = phrases = Phrases(clean)
        counts = Counter({word: count for word, count in phrases.words.items() if has_han(word)})
        self._little_words = [(word, count) for word, count in counts.most_common(150) if len(word) == 1]
        self._longer: dict[str, Counter[str]] = defaultdict(Counter)
        for word, count in counts.items():
            if len(word) in (2, 3) and count > 1:
                self._longer[word[:-1]][word] = self._longer[word[1:]][word] = count
        self._written_for: dict[str, Counter[str]] = defaultdict(Counter)
        self._added_between: dict[str, Counter[str]] = defaultdict(Counter)
        for source, target in real:
            for start, end, new in align(source, target):
                if new:
                    self._written_for[new][source[start:end]] += 1
                elif start:
                    for neighbours in _neighbours(source[start - 1], source[end : end + 1]):
                        self._added_between[neighbours][source[start:end]] += 1
        self._counts = counts
        self._characters = Counter("".join(clean))
        self._sounding: dict[str, Counter[str]] = defaultdict(Counter)
        for char in self._characters.keys() & all_glyphs().keys():
            self._sounding[all_glyphs()[char].syllables[0]][char] = self._characters[char]
        # How often a native writer slips in each way, and how often a learner does.
        habits: dict[Way, tuple[float, float]] = {
            self._doubled: (0.06, 0.01),
            self._echoed: (0.08, 0.02),
            self._left_over: (0.1, 0.02),
            self._stray_word: (0.03, 0.03),
            self._stray_homophone: (0.02, 0),
            self._grown_word: (0.04, 0.03),
            self._seen_addition: (0.07, 0.18),
            self._dropped_character: (0.17, 0.04),
            self._dropped_word: (0.2, 0.08),
            self._seen_word: (0.11, 0.42),
            self._swapped_characters: (0.04, 0.01),
            self._swapped_words: (0.02, 0.06),
            self._punctuation: (0.06, 0.1),
        }
        self._ways = {way: shares[writer == "learner"] for way, shares in habits.items()}

    def slip(self, text: str, mean: float, random: Random) -> Pair:
        """`text` with `mean` slips on average, beside `text` itself."""
        changes: list[Change] = []
        words = [word for word in rjieba.tokenize(text, hmm=False) if has_han(word[0])]
        for _ in range(sum(random.random() < mean / 3 for _ in range(3)) if len(words) > 2 else 0):
            change = self._jarring(random.choices([*self._ways], [*self._ways.values()])[0], text, words, random)
            if change and all(change.start > other.end + 3 or change.end < other.start - 3 for other in changes):
                changes.append(change)
        return Pair(splice(text, sorted(changes)), text)

    def _jarring(self, way: Way, text: str, words: list[Word], random: Random) -> Change | None:
        """A change that leaves usual phrases, as 已 for 已经 does, is seldom an error, so few such are kept."""
        for _ in range(_TRIES):
            change = way(text, words, random)
            if change and (random.random() < _KEPT_THOUGH_USUAL or not self._phrases.is_usual(text, change)):
                return change
        return None

    def _doubled(self, text: str, words: list[Word], random: Random) -> Change | None:
        word, start, end = random.choice(words)
        if random.random() < 0.4:
            return Change(end, end, word)
        place = random.randrange(start, end)
        return Change(place, place, text[place])

    def _echoed(self, text: str, words: list[Word], random: Random) -> Change | None:
        """A word typed too soon, and again in its place: 难道是就因为是."""
        (place,) = random.choices(range(len(words)), [len(word) ** -2 for word, _, _ in words])
        near = place + random.choice((-3, -2, -2, -1, -1, -1, 2, 3))
        return Change(words[near][1], words[near][1], words[place][0]) if 0 <= near < len(words) else None

    def _left_over(self, text: str, words: list[Word], random: Random) -> Change | None:
        """A word that would have fitted, beside the one that took its place: 总是常常."""
        place = random.randrange(1, len(words) - 1)
        (before, _, _), (word, start, end), (after, _, _) = words[place - 1 : place + 2]
        others = {o: n / len(o) ** 2 for o, n in self._phrases.between(before, after).items() if o != word}
        at = random.choice((start, start, end))
        return Change(at, at, random.choices([*others], [*others.values()])[0]) if others else None

    def _stray_homophone(self, text: str, words: list[Word], random: Random) -> Change | None:
        """A wrong candidate, left before the right one: 一课颗."""
        start = random.choice(words)[1]
        glyph = all_glyphs().get(text[start])
        alikes = glyph and self._sounding.get(glyph.syllables[0])
        return Change(start, start, random.choices([*alikes], [*alikes.values()])[0]) if alikes else None

    def _dropped_character(self, text: str, words: list[Word], random: Random) -> Change | None:
        _, start, end = random.choices(words, [min(len(word), 3) - 0.99 for word, _, _ in words])[0]
        place = random.randrange(start, end)
        return Change(place, place + 1, "")

    def _dropped_word(self, text: str, words: list[Word], random: Random) -> Change | None:
        chances = [self._counts[word] ** 0.3 / len(word) ** 4 + 1e-6 for word, _, _ in words]
        _, start, end = random.choices(words, chances)[0]
        return Change(start, end, "")

    def _swapped_characters(self, text: str, words: list[Word], random: Random) -> Change | None:
        _, start, end = random.choices(words, [len(word) - 0.8 for word, _, _ in words])[0]
        place = random.randrange(start, max(start + 1, end - 1))
        swapped = text[place : place + 2][::-1]
        return Change(place, place + 2, swapped) if len(swapped) == 2 and all(map(has_han, swapped)) else None

    def _swapped_words(self, text: str, words: list[Word], random: Random) -> Change | None:
        """One word moves past up to three others."""
        place = random.randrange(len(words) - 1)
        run = words[place : place + random.choice((2, 2, 3, 4))]
        start, middle, end = run[0][1], random.choice((run[1], run[-1]))[1], run[-1][2]
        unbroken = sum(len(word) for word, _, _ in run) == end - start
        return Change(start, end, text[middle:end] + text[start:middle]) if unbroken else None

    def _stray_word(self, text: str, words: list[Word], random: Random) -> Change | None:
        if not self._little_words:
            return None
        end = random.choice(words)[2]
        stray, _ = random.choices(self._little_words, [count**0.8 for _, count in self._little_words])[0]
        return Change(end, end, stray)

    def _grown_word(self, text: str, words: list[Word], random: Random) -> Change | None:
        """A leftover of rewording, which makes a word with its neighbour: 赔偿责任人 for 赔偿责任."""
        word, start, end = random.choice(words)
        if random.random() < 0.5:
            start = random.choice([start, end - 1])
            word, end = text[start], start + 1
        longer = self._longer.get(word)
        return Change(start, end, random.choices([*longer], [*longer.values()])[0]) if longer else None

    def _punctuation(self, text: str, words: list[Word], random: Random) -> Change | None:
        marks, draw = [match.start() for match in _MARK.finditer(text)], random.random()
        if draw < 0.15 or not marks:
            end = random.choice(words)[2]
            return Change(end, end, random.choice("，，。、"))
        place = random.choices(marks, [6 if text[place] == "？" else 1 for place in marks])[0]
        if draw < 0.35:
            return Change(place, place, random.choice([text[place], "，", "。"]))
        # Headings and list items end without a stop, so a missing last mark is no error.
        if draw < 0.65 and place < len(text) - 1:
            return Change(place, place + 1, "")
        return Change(place, place + 1, random.choice(_WRONG_MARKS[text[place]]))

    def _seen_word(self, text: str, words: list[Word], random: Random) -> Change | None:
        seen = ((start, end, self._written_for.get(word), self._counts[word]) for word, start, end in words)
        return _draw([(a, b, own, 1 / (count + 100) ** 0.8) for a, b, own, count in seen if own], random)

    def _seen_addition(self, text: str, words: list[Word], random: Random) -> Change | None:
        gaps = []
        for _, _, end in words:
            before, after = text[end - 1], text[end : end + 1]
            shares = 1, *(_ONE_NEIGHBOUR / math.sqrt(1 + self._characters[char]) for char in (before, after))
            seen = map(self._added_between.get, _neighbours(before, after))
            gaps += [(end, end, added, share) for added, share in zip(seen, shares, strict=True) if added]
        return _draw(gaps, random)


def _neighbours(before: str, after: str) -> tuple[str, str, str]:
    return f"{before}_{after}", f"{before}_?", f"?_{after}"


def _draw(spans: Sequence[tuple[int, int, Counter[str], float]], random: Random) -> Change | None:
    """Each span comes with what was seen written in its place, and the weight of one sighting."""
    if not spans:
        return None
    start, end, written, _ = random.choices(spans, [written.total() * weight for _, _, written, weight in spans])[0]
    return Change(start, end, random.choices([*written], [*written.values()])[0])
