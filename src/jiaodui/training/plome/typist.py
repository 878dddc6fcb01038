"""Makes the mistakes of someone typing with a pinyin input method.

Uniform draws from a confusion set are mostly rare characters that nobody types. An input method offers
frequent characters, and whole words, that fit their neighbours. A native writer's mix of sound, shape and
word length is guided by the errors in raw manuscripts; a learner's is a guess.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import accumulate
from random import Random

import numpy as np
import rjieba

from jiaodui.hanzi.similarity import LOOK_ALIKE, Sound, slur
from jiaodui.lexicon.usage import Usage
from jiaodui.runtime.folder import ModelFolder
from jiaodui.runtime.vocabulary import Vocabulary
from jiaodui.scoring.pairs import Pair
from jiaodui.training.ranker.counting import dictionary_rows
from jiaodui.training.recipe import Writer

_SOUND_WEIGHTS = {
    Sound.SAME_TONE: 2.6,
    Sound.SAME_SYLLABLE: 1.0,
    Sound.OTHER_READING: 0.4,
    Sound.SLURRED: 0.15,
    Sound.ONE_LETTER: 0.01,
}
_ABBREVIATED = 0.15
"""How much less likely a near word is that shares only the initial, as when a word is typed by its first letters."""
_MISREAD = 0.2
"""The share of slips in rare words that go by shape."""
_SHORTLIST = 12
_LONE_CHARACTER = 7
"""How much likelier a slip is in a word of one character, where no neighbour guides the input method."""
_DICTIONARY_SCALE = 25
_MOST_TYPOS = 5
"""A pair that differs in more places has a character dropped here and added there."""

Slip = tuple[int, str]
"""A position, and what was typed there."""


def _with_gap(word: str, place: int) -> str:
    return f"{word[:place]}_{word[place + 1 :]}"


def _lone_places(text: str) -> set[int]:
    return {start for word, start, _ in rjieba.tokenize(text, hmm=False) if len(word) == 1}


class Typist:
    def __init__(
        self,
        vocabulary: Vocabulary,
        clean: Sequence[str],
        real: Iterable[Pair],
        dictionary: Mapping[str, int] = {},
        writer: Writer = "native",
    ) -> None:
        """`dictionary` counts words that the input method offers though `clean` may lack them."""
        self._vocabulary = vocabulary
        text = "\n".join(clean)
        self._counts = Counter(text)
        words = Counter(word for line in clean for word in rjieba.cut(line, False)) + Counter(dictionary)
        for word, count in dictionary.items():
            self._counts.update(dict.fromkeys(word, count))
        self._bigrams = Counter(map(str.__add__, text, text[1:]))
        self._frequency = np.array([self._counts[char] for char in vocabulary.output_tokens]) ** 0.7
        self._sound_weights = np.array([_SOUND_WEIGHTS.get(sound, 0) for sound in Sound])
        self._homophones: dict[str, dict[str, int]] = defaultdict(dict)
        self._completions: dict[str, dict[str, int]] = defaultdict(dict)
        for word, count in words.items():
            if count > 1 and (key := self._keys_of(word)):
                self._homophones[key][word] = count
                for place in range(len(word)):
                    self._completions[_with_gap(word, place)][word] = count
        self._seen: dict[str, Counter[str]] = defaultdict(Counter)
        self._words = words
        self._seen_words: dict[str, Counter[str]] = defaultdict(Counter)
        for pair in real:
            self._note(pair)
        # How often a native writer slips in each way, and how often a learner does.
        habits: dict[Callable[[str, Random], Slip | None], tuple[float, float]] = {
            self._wrong_word: (0.12, 0.1),
            self._near_word: (0.06, 0.05),
            self._wrong_break: (0.07, 0),
            self._rare_word: (0.21, 0),
            self._sound_alike: (0.23, 0.3),
            self._look_alike: (0.05, 0.1),
            self._seen_character: (0.16, 0.35),
            self._seen_word: (0.1, 0.1),
        }
        self._ways = {way: shares[writer == "learner"] for way, shares in habits.items()}
        self._wrong_words, self._near_words = cache(self._find_wrong_words), cache(self._find_near_words)
        self._alikes = cache(self._find_alikes)

    def _note(self, pair: Pair) -> None:
        if not pair.errors or sorted(pair.source) == sorted(pair.target) or len(pair.errors) > _MOST_TYPOS:
            return
        for place in pair.errors:
            if self._vocabulary.is_correctable(pair.source[place]):
                self._seen[pair.target[place]][pair.source[place]] += 1
        for word, start, end in rjieba.tokenize(pair.target, hmm=False):
            if (typed := pair.source[start:end]) != word and self._keys_of(word) and self._keys_of(typed):
                self._seen_words[word][typed] += 1

    def mistype(self, pair: Pair, mean: float, random: Random, avoid: Callable[[int], bool] = lambda _: False) -> Pair:
        """Adds `mean` slips on average, none of them beside another error or at a position to `avoid`."""
        for _ in range(sum(random.random() < mean / 4 for _ in range(4))):
            way = random.choices([*self._ways], [*self._ways.values()])[0]
            if slip := way(pair.target, random) or self._sound_alike(pair.target, random):
                start, typed = slip
                end = start + len(typed)
                crowded = any(start - 2 <= error < end + 2 for error in pair.errors)
                if not crowded and not any(map(avoid, range(start, end))):
                    pair = Pair(pair.source[:start] + typed + pair.source[end:], pair.target)
        return pair

    def _keys_of(self, word: str) -> str:
        """What a careless typist presses for a word of several characters."""
        if len(word) < 2 or not all(map(self._vocabulary.is_correctable, word)):
            return ""
        return " ".join(slur(self._vocabulary.glyphs[char].syllables[0]) for char in word)

    def _wrong_word(self, text: str, random: Random) -> Slip | None:
        words = rjieba.tokenize(text, hmm=False)
        return _draw([((at, other), w) for word, at, _ in words for other, w in self._wrong_words(word)], random)

    def _find_wrong_words(self, word: str) -> list[tuple[str, float]]:
        # Most real slips keep a character of the word: 权利 for 权力.
        return [
            (other, count**0.4 * math.prod(map(self._sound_weight, word, other)) / 12**differing)
            for other, count in self._homophones.get(self._keys_of(word), {}).items()
            if (differing := sum(map(str.__ne__, word, other)))
        ]

    def _sound_weight(self, meant: str, typed: str) -> float:
        if meant == typed:
            return 1
        sound = self._vocabulary.similarity.compare(self._vocabulary.glyphs[meant]).sound
        return max(float(self._sound_weights[sound[self._vocabulary.columns[typed]]]), _SOUND_WEIGHTS[Sound.SLURRED])

    def _near_word(self, text: str, random: Random) -> Slip | None:
        """A missed key or a misread candidate that still makes a word: 附件 for 附近."""
        words = [(word, at) for word, at, _ in rjieba.tokenize(text, hmm=False) if self._near_words(word)]
        some = random.sample(words, min(len(words), 3))
        return _draw([((at + i, char), w) for word, at in some for (i, char), w in self._near_words(word)], random)

    def _find_near_words(self, word: str) -> list[tuple[Slip, float]]:
        vocabulary, slips = self._vocabulary, []
        for place, char in enumerate(word if self._keys_of(word) else ""):
            sound, shape, _ = vocabulary.similarity.compare(vocabulary.glyphs[char])
            for other, count in self._completions.get(_with_gap(word, place), {}).items():
                column = vocabulary.columns[other[place]]
                heard, near = int(sound[column]), shape[column] >= LOOK_ALIKE
                share = 1 if near or heard == Sound.ONE_LETTER else _ABBREVIATED * (heard == Sound.SAME_INITIAL)
                if other != word and share:
                    slips.append(((place, other[place]), share * count**0.4))
        return slips

    def _wrong_break(self, text: str, random: Random) -> Slip | None:
        """The input method makes one word of the ends of two: 心意见定 for 心已坚定."""
        places = [at - 1 for _, at, _ in rjieba.tokenize(text, hmm=False) if at]
        some = random.sample(places, min(len(places), 6))
        return _draw([((at, other), w) for at in some for other, w in self._wrong_words(text[at : at + 2])], random)

    def _rare_word(self, text: str, random: Random) -> Slip | None:
        """A word that the writer cannot spell, or that the input method lacks: 再接再励."""
        words = [(word, at) for word, at, _ in rjieba.tokenize(text, hmm=False) if self._words[word] > 1]
        chances = {(word, at): len(word) ** 3 / (self._words[word] + 5) for word, at in words if self._keys_of(word)}
        if not chances:
            return None
        word, at = random.choices([*chances], [*chances.values()])[0]
        return self._offered(text, at + random.randrange(len(word)), random, by_shape=random.random() < _MISREAD)

    def _sound_alike(self, text: str, random: Random) -> Slip | None:
        return self._alike(text, random, by_shape=False)

    def _look_alike(self, text: str, random: Random) -> Slip | None:
        return self._alike(text, random, by_shape=True)

    def _alike(self, text: str, random: Random, *, by_shape: bool) -> Slip | None:
        vocabulary = self._vocabulary
        places = [i for i, char in enumerate(text) if vocabulary.is_correctable(char)]
        if not places:
            return None
        # People seldom get the commonest characters wrong.
        lone = _lone_places(text)
        chances = [(self._counts[text[i]] + 50) ** -0.3 * (_LONE_CHARACTER if i in lone else 1) for i in places]
        return self._offered(text, random.choices(places, chances)[0], random, by_shape=by_shape)

    def _offered(self, text: str, place: int, random: Random, *, by_shape: bool) -> Slip | None:
        alikes, cumulative = self._alikes(text[place], by_shape)
        if not alikes:
            return None
        offered = random.choices(alikes, cum_weights=cumulative, k=_SHORTLIST)
        before, after = text[max(0, place - 1) : place], text[place + 1 : place + 2]
        fits = [(1 + self._bigrams[before + char] + self._bigrams[char + after]) ** 0.25 for char in offered]
        return place, random.choices(offered, fits)[0]

    def _find_alikes(self, char: str, by_shape: bool) -> tuple[list[str], list[float]]:
        """And their cumulative weights."""
        vocabulary = self._vocabulary
        sound, shape, _ = vocabulary.similarity.compare(vocabulary.glyphs[char])
        likeness = shape.astype(float)
        if by_shape:
            weights = (likeness >= LOOK_ALIKE - 0.05) * (sound != Sound.SAME_CHARACTER) * likeness**28
        else:
            weights = self._sound_weights[sound] * (1 + 8 * (likeness >= LOOK_ALIKE - 0.1))
        weights = weights * self._frequency
        columns = np.flatnonzero(weights)
        return [vocabulary.output_tokens[column] for column in columns], [*accumulate(weights[columns].tolist())]

    def _seen_character(self, text: str, random: Random) -> Slip | None:
        lone, seen = _lone_places(text), {i: self._seen[char] for i, char in enumerate(text) if char in self._seen}
        chances = [seen[i].total() / (self._counts[text[i]] + 200) ** 0.8 * (2 if i in lone else 1) for i in seen]
        if not chances:
            return None
        place = random.choices([*seen], chances)[0]
        return place, random.choices([*seen[place]], [*seen[place].values()])[0]

    def _seen_word(self, text: str, random: Random) -> Slip | None:
        options = [
            ((at, typed), count / (self._words[word] + 20) ** 0.8)
            for word, at, _ in rjieba.tokenize(text, hmm=False)
            for typed, count in self._seen_words.get(word, {}).items()
        ]
        return _draw(options, random)


def _draw(options: Sequence[tuple[Slip, float]], random: Random) -> Slip | None:
    return random.choices([slip for slip, _ in options], [weight for _, weight in options])[0] if options else None


def well_read_typist(
    folder: ModelFolder, clean: Sequence[str], real: Iterable[Pair], writer: Writer = "native"
) -> Typist:
    """For a small corpus: it also knows the dictionary, and the slips that a model has counted."""
    words = {word: count // _DICTIONARY_SCALE for count, word, _ in dictionary_rows() if count >= _DICTIONARY_SCALE}
    counted = [Pair(typed, meant) for typed, meant in Usage.read(folder).typos.pairs()]
    return Typist(folder.vocabulary, clean, [*real, *counted], words, writer)
