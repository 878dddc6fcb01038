"""Whether the characters as typed have a sensible reading: as another word, as two words, or as a name."""

from dataclasses import dataclass
from functools import cached_property

from jiaodui.checks.rule import Encoder
from jiaodui.checks.rules.confirming import odds_in
from jiaodui.checks.rules.forms import has_two_readings
from jiaodui.checks.rules.patterns import compiled
from jiaodui.checks.rules.surroundings import after, before
from jiaodui.checks.safety.names import may_start_a_name
from jiaodui.lexicon.segmentation import Word, words_over
from jiaodui.lexicon.words import REAL_WORD, Lexicon
from jiaodui.text.edit import Edit
from jiaodui.text.script import is_all_han, to_simplified

_REACH = 10
_IDIOM = 4
_COMMON_WORD, _COMMON_NAME = 4.0, 6.0
"""The log counts from which a word is never written over: 登陆 has 7.4, 目地 2.5, and 建康, the old Nanjing, 5.4."""
_SLANG = (
    "灰常|童鞋|筒子|木有|神马|杯具|盆友|[孩妹汉]纸|肿么|酱紫|鸭梨|歪果|[辣介]么|炒鸡|好次|开森|偶们|姿势|蓝瘦|菇凉|骚年"
    "|桑心|赶脚|麻麻|粑粑|砖家|美腻|捉急|内牛"
)
# In the encoder's log-probabilities of a masked span.
_EXPECTED, _UNEXPECTED, _ODDS, _ODDS_AGAINST_A_WORD = -0.7, -4.5, 6.0, 8.0
_EXPECTED_WORD, _ODDS_OF_A_PARTICLE = -8.0, 2.0
_NEVER_DOUBLED = "的了是在和与把被从将"


@dataclass(frozen=True)
class Readings:
    text: str
    edit: Edit
    lexicon: Lexicon
    encoder: Encoder | None

    @cached_property
    def _lead(self) -> str:
        return to_simplified(before(self.text, self.edit.start, _REACH))

    def _words(self, middle: str) -> list[Word]:
        """Those over the edit with this in its place. Their offsets are as in the text."""
        near = self._lead + to_simplified(middle + after(self.text, self.edit.end, _REACH))
        shift = self.edit.start - len(self._lead)
        words = words_over(near, len(self._lead), len(self._lead + middle))
        return [word._replace(start=word.start + shift, end=word.end + shift) for word in words]

    @cached_property
    def _meant(self) -> Word | None:
        """The one word that the correction completes."""
        words = self._words(self.edit.replacement)
        return words[0] if len(words) == 1 and len(words[0].text) > 1 and is_all_han(words[0].text) else None

    def _encoder_is_sure(self, least_odds: float = _ODDS) -> bool:
        edit = self.edit
        if not self.encoder:
            return False
        typed, meant = odds_in(self.encoder, self.text, edit.start, edit.end, [edit.replacement])
        return meant > _EXPECTED * len(edit.replacement) and meant - typed > least_odds

    def _may_be_a_name(self) -> bool:
        """Any characters may follow a surname. If the word holds it (段炼), the sentence must call for the word."""
        surnames, word = may_start_a_name(self.text, self.edit), self._meant
        if not surnames or (word and len(word.text) >= _IDIOM):
            return False
        if not word or not self.encoder or min(surnames) < word.start:
            return True
        return odds_in(self.encoder, self.text, word.start, word.end, [word.text])[1] < _EXPECTED_WORD

    def has_no_other(self) -> bool:
        """For a form from the table of miswritten words."""
        edit = self.edit
        if self._may_be_a_name():
            return False
        if has_two_readings(self.text, edit.start, edit.end):
            return self._encoder_is_sure()
        if not self.encoder or not self._meant or len(self._meant.text) >= _IDIOM:
            return True
        return odds_in(self.encoder, self.text, edit.start, edit.end, [edit.replacement])[1] > _UNEXPECTED

    def is_misspelt(self) -> bool:
        """The correction makes a word where the text has none, or only a rare one that does not fit."""
        edit = self.edit
        if not self._meant or len(edit.original) != len(edit.replacement) or self._may_be_a_name():
            return False
        if self._is_on_purpose():
            return False
        typed = [word for word in self._words(edit.original) if len(word.text) > 1]
        counts = self.lexicon.log_counts(word.text for word in typed)
        bars = (_COMMON_NAME if word.tag in ("ns", "nz") else _COMMON_WORD for word in typed)
        least_odds = _ODDS_AGAINST_A_WORD if max(counts, default=0) > REAL_WORD else _ODDS
        return all(map(float.__lt__, counts, bars)) and self._encoder_is_sure(least_odds)

    def _is_on_purpose(self) -> bool:
        """Slang, or a character that nobody types by accident, such as the Japanese 気."""
        start, end = self.edit.start, self.edit.end
        is_rare = not all(char.encode("gb2312", "ignore") for char in to_simplified(self.edit.original))
        return is_rare or compiled(_SLANG).search(self.text, max(0, start - 1), end + 1) is not None

    def has_wrong_particle(self) -> bool:
        return self._encoder_is_sure(_ODDS_OF_A_PARTICLE)

    def is_doubled(self) -> bool:
        """A function word stands twice, and neither is part of another word, as one is in 目的的."""
        (start, end), text = (self.edit.start, self.edit.end), self.text
        twin = start - 1 if text[start - 1 : start] == self.edit.original else end
        if self.edit.replacement or end - start != 1 or text[twin : twin + 1] != self.edit.original:
            return False
        first = min(start, twin)
        words = words_over(text, first, first + 2)
        return text[start] in _NEVER_DOUBLED and all(first <= w.start and w.end <= first + 2 for w in words)
