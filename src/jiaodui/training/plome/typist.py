"""Makes the mistakes of someone typing with a pinyin input method.

Uniform draws from a confusion set are mostly rare characters that nobody types. An input method offers
frequent characters, and whole words, that fit their neighbours. The weights make the slips' mix of sound,
shape and word length resemble that of the CSCD-NS and NLPCC 2023 development sets.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random

import numpy as np
import rjieba

from jiaodui.hanzi.similarity import LOOK_ALIKE, Sound, slur
from jiaodui.lexicon.usage import Usage
from jiaodui.runtime.folder import ModelFolder
from jiaodui.runtime.vocabulary import Vocabulary
from jiaodui.scoring.pairs import Pair
from jiaodui.training.ranker.tables import dictionary_rows

_SOUND_WEIGHTS = {
    Sound.SAME_TONE: 2.6,
    Sound.SAME_SYLLABLE: 1.0,
    Sound.OTHER_READING: 0.4,
    Sound.SLURRED: 0.15,
    Sound.ONE_LETTER: 0.01,
}
_SHORTLIST = 12
_LONE_CHARACTER = 7
"""How much likelier a slip is in a word of one character, where no neighbour guides the input method."""
_DICTIONARY_SCALE = 25

Slip = tuple[int, str]
"""A position, and what was typed there."""


def _with_gap(word: str, place: int) -> str:
    return f"{word[:place]}_{word[place + 1 :]}"


def _lone_places(text: str) -> set[int]:
    return {start for word, start, _ in rjieba.tokenize(text, hmm=False) if len(word) == 1}


class Typist:
    def __init__(
        self, vocabulary: Vocabulary, clean: Sequence[str], real: Iterable[Pair], dictionary: Mapping[str, int] = {}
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
        for pair in real:
            for place in pair.errors:
                if vocabulary.is_correctable(pair.source[place]):
                    self._seen[pair.target[place]][pair.source[place]] += 1
        self._ways: dict[Callable[[str, Random], Slip | None], float] = {
            self._wrong_word: 0.27,
            self._near_word: 0.06,
            self._sound_alike: 0.39,
            self._look_alike: 0.05,
            self._seen_before: 0.23,
        }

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
        slips, weights = [], []
        for word, start, _ in rjieba.tokenize(text, hmm=False):
            for other, count in self._homophones.get(self._keys_of(word), {}).items():
                if other != word:
                    # Most real slips keep a character of the word: 权利 for 权力.
                    likeness = [*map(self._sound_weight, word, other)]
                    slips.append((start, other))
                    weights.append(count**0.4 * math.prod(likeness) / 12 ** sum(map(str.__ne__, word, other)))
        return random.choices(slips, weights)[0] if slips else None

    def _sound_weight(self, meant: str, typed: str) -> float:
        if meant == typed:
            return 1
        sound = self._vocabulary.similarity.compare(self._vocabulary.glyphs[meant]).sound
        return max(float(self._sound_weights[sound[self._vocabulary.columns[typed]]]), _SOUND_WEIGHTS[Sound.SLURRED])

    def _near_word(self, text: str, random: Random) -> Slip | None:
        """A missed key or a misread candidate that still makes a word: 附件 for 附近."""
        vocabulary, slips, weights = self._vocabulary, [], []
        words = [(word, start) for word, start, _ in rjieba.tokenize(text, hmm=False) if self._keys_of(word)]
        for word, start in random.sample(words, min(len(words), 3)):
            for place, char in enumerate(word):
                sound, shape, _ = vocabulary.similarity.compare(vocabulary.glyphs[char])
                for other, count in self._completions.get(_with_gap(word, place), {}).items():
                    column = vocabulary.columns[other[place]]
                    if other != word and (sound[column] == Sound.ONE_LETTER or shape[column] >= LOOK_ALIKE):
                        slips.append((start + place, other[place]))
                        weights.append(count**0.4)
        return random.choices(slips, weights)[0] if slips else None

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
        place = random.choices(places, chances)[0]
        sound, shape, _ = vocabulary.similarity.compare(vocabulary.glyphs[text[place]])
        likeness = shape.astype(float)
        if by_shape:
            weights = (likeness >= LOOK_ALIKE - 0.05) * (sound != Sound.SAME_CHARACTER) * likeness**28
        else:
            weights = self._sound_weights[sound] * (1 + 8 * (likeness >= LOOK_ALIKE - 0.1))
        weights = weights * self._frequency
        if not (columns := np.flatnonzero(weights).tolist()):
            return None
        drawn = random.choices(columns, weights[columns].tolist(), k=_SHORTLIST)
        offered = [vocabulary.output_tokens[column] for column in drawn]
        before, after = text[max(0, place - 1) : place], text[place + 1 : place + 2]
        fits = [(1 + self._bigrams[before + char] + self._bigrams[char + after]) ** 0.25 for char in offered]
        return place, random.choices(offered, fits)[0]

    def _seen_before(self, text: str, random: Random) -> Slip | None:
        lone = _lone_places(text)
        slips = [
            ((place, typed), count / (self._counts[char] + 200) ** 0.7 * (2 if place in lone else 1))
            for place, char in enumerate(text)
            for typed, count in self._seen.get(char, {}).items()
        ]
        return random.choices([slip for slip, _ in slips], [weight for _, weight in slips])[0] if slips else None


def well_read_typist(folder: ModelFolder, clean: Sequence[str], real: Iterable[Pair]) -> Typist:
    """For a small corpus: it also knows the dictionary, and the slips that a model has counted."""
    words = {word: count // _DICTIONARY_SCALE for count, word, _ in dictionary_rows() if count >= _DICTIONARY_SCALE}
    counted = [Pair(typed, meant) for typed, meant in Usage.read(folder).typos.pairs()]
    return Typist(folder.vocabulary, clean, [*real, *counted], words)
