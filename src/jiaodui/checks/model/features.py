"""What the triage and the ranker know of a candidate from the first pass and from its characters."""

import math

from jiaodui.checks.model.candidate import BLANK, MARKS, Candidate, Features
from jiaodui.checks.model.distributions import entropy, pronunciation_scores
from jiaodui.checks.model.names import in_given_name
from jiaodui.checks.model.reading import Reading
from jiaodui.checks.model.wording import wording_features
from jiaodui.hanzi.surnames import SURNAMES
from jiaodui.lexicon.tables import Tables
from jiaodui.lexicon.words import Lexicon
from jiaodui.text.alignment import Change
from jiaodui.text.script import has_han

# Characters that are confused by grammar or by gender, or that a sentence can often do without.
_SPECIAL = "的地得他她它了是"
_NEAR = 3
_QUIET = math.log(1e-4)
_NOT_RESPELT = dict.fromkeys(
    ("meant_least", "meant_most", "typed_most", "meant_lead", "entropy", "spoken_gain", "prior", "sound", "shape"), 0.0
)


class Describer:
    def __init__(self, reading: Reading, tables: Tables) -> None:
        self._reading, self._tables, self._lexicon = reading, tables, Lexicon(tables.general)
        sentence = reading.sentence
        # Learners write short, plain and personal sentences, and technical writers long ones with Latin in them.
        self._style: Features = {
            "length": len(sentence),
            "commonness": sum(tables.general.runs.logs(sentence)) / len(sentence),
            "personal": sum(map(sentence.count, "我你您他她")) / len(sentence),
            "latin": sum(char.isascii() for char in sentence) / len(sentence),
            "has_stop": any(mark in sentence[-3:] for mark in "。？！?!"),
        }
        for name in ("screen_spelling", "screen_grammar"):
            self._style[f"{name}_typical"] = sum(reading.alarms[name][1:]) / (len(reading.alarms[name]) - 1)

    def features(self, candidate: Candidate) -> Features:
        change, chance, misspelt = candidate
        return {
            "chance": math.log((chance + 1e-6) / (1 - min(chance, 1) + 1e-4)),
            "is_spelling": misspelt,
            **self._style,
            **self._alarms(change),
            **self._respelling(change),
            **self._form(change),
            **wording_features(self._reading.sentence, change, self._tables),
        }

    def _alarms(self, change: Change) -> Features:
        first = self._reading.token_at(change.start)
        last, features = self._reading.token_at(change.end), {}
        stop, left = max(last, first + 1), max(0, first - _NEAR)
        for name, alarms in self._reading.alarms.items():
            features[f"{name}_here"] = max(alarms[first:stop])
            features[f"{name}_least"] = min(alarms[first:stop])
            features[f"{name}_before"] = alarms[first - 1]
            features[f"{name}_after"] = max(alarms[stop : stop + 1], default=_QUIET)
            features[f"{name}_near"] = max(alarms[left:first] + alarms[stop : stop + _NEAR])
            features[f"{name}_elsewhere"] = max(alarms[:left] + alarms[stop + _NEAR :], default=_QUIET)
        return features

    def _respelling(self, change: Change) -> Features:
        reading, vocabulary, (start, end, new) = self._reading, self._reading.vocabulary, change
        if end - start != len(new) or not reading.is_han(start, end) or not all(map(vocabulary.is_correctable, new)):
            return _NOT_RESPELT
        features, meant, typed = dict(_NOT_RESPELT), [], []
        for place, char in enumerate(new, start):
            own = reading.sentence[place]
            column, own_column = vocabulary.columns[char], vocabulary.columns[own]
            likeness = vocabulary.similarity.compare(vocabulary.glyphs[own])
            meant.append(reading.chance(place, char))
            typed.append(reading.chance(place, own))
            others = (reading.chance(place, other) for other in reading.rivals.get(place, ()) if other != char)
            features["meant_lead"] += meant[-1] - max(others, default=_QUIET)
            features["sound"] += int(likeness.sound[column]) / len(new)
            features["shape"] += float(likeness.shape[column]) / len(new)
            if (prior := reading.model.prior) is not None:
                features["prior"] += float(prior[likeness.cell[column]] - prior[likeness.cell[own_column]])
            if (row := reading.rows.get(place)) is not None:
                features["entropy"] += entropy(reading.first.characters[row])
            if row is not None and reading.first.pronunciations is not None:
                [spoken] = pronunciation_scores(
                    vocabulary, reading.first.pronunciations[row, None], [column, own_column]
                )
                features["spoken_gain"] += float(spoken[0] - spoken[1])
        return features | {"meant_least": min(meant), "meant_most": max(meant), "typed_most": max(typed)}

    def _form(self, change: Change) -> Features:
        sentence, (start, end, new) = self._reading.sentence, change
        before, old, after = sentence[:start], sentence[start:end], sentence[end:]
        features: Features = {
            "blanks": new.count(BLANK),
            "is_swap": len(old) > 1 and sorted(old) == sorted(new),
            "in_given_name": not SURNAMES.isdisjoint(before[-2:]) and in_given_name(sentence, change, self._lexicon),
            "is_surname": old in SURNAMES,
            "at_start": not before,
            "at_end": not after,
        }
        for side, text in (("old", old), ("new", new)):
            features |= {f"{side}_is_{char}": text == char for char in _SPECIAL}
            features[f"{side}_length"] = len(text)
            features[f"{side}_is_mark"] = bool(text) and text in MARKS
            features[f"{side}_doubles"] = bool(text) and (before.endswith(text) or after.startswith(text))
            features[f"{side}_echoes"] = bool(text) and text in f"{before[-5:]}\n{after[:5]}"
            features[f"{side}_repeats"] = before.count(text) + after.count(text) if text else 0
            pairs = (before[-1:] + (text + after)[:1], (before + text)[-1:] + after[:1])
            features[f"{side}_pair_repeats"] = max(f"{before}\n{after}".count(p) * (len(p) == 2) for p in pairs)
        for side, char in (("before", before[-1:]), ("after", after[:1])):
            features[f"han_{side}"] = has_han(char)
            features[f"mark_{side}"] = bool(char) and char in MARKS
            features[f"latin_{side}"] = bool(char) and char.isascii()
        return features
