"""Everything that the ranker knows about a candidate.

A stored ranker names the features that it takes, so features may be added but never changed.
"""

from collections.abc import Sequence

from jiaodui.checks.model.ranking import Features
from jiaodui.checks.model.spelling.evidence import Respelling
from jiaodui.hanzi.similarity import Sound
from jiaodui.hanzi.surnames import SURNAMES
from jiaodui.lexicon.typos import slip_keys
from jiaodui.lexicon.usage import LONGEST_WORD, Usage
from jiaodui.runtime.vocabulary import Vocabulary
from jiaodui.text.script import has_han

WORD_CLASSES = {"verb": "v", "action": "vn", "noun": "n nr ns nt nz", "modifier": "a ad z i l", "adverb": "d p"}
"""With jieba's tags. The word counts hold a word again under its class's name."""
# Characters that are confused by grammar or by gender, not by a slip of the hand.
_SPECIAL = "的地得他她它"


def describe(sentence: str, respellings: Sequence[Respelling], vocabulary: Vocabulary, usage: Usage) -> list[Features]:
    if not respellings:
        return []
    style = usage.style(sentence)
    rows = [style | c.evidence | _pair_features(c, vocabulary, usage) | _usage_features(c, usage) for c in respellings]
    idioms = usage.idioms.suspects(sentence, usage.words)
    for respelling, row in zip(respellings, rows, strict=True):
        row["completes_idiom"] = idioms.get(respelling.offset) == respelling.char
        row["support"] = row["first_gain"] + (0.5 * (row["masked_gain"] + row["prior"]) if "masked" in row else 0)
    for respelling, row in zip(respellings, rows, strict=True):
        for name, distances in (("lead_here", (0,)), ("lead_nearby", (1, 2))):
            rivals = (
                other["support"]
                for rival, other in zip(respellings, rows, strict=True)
                if rival is not respelling and abs(rival.offset - respelling.offset) in distances
            )
            row[name] = row["support"] - max(rivals, default=-15.0)
        around = slice(max(0, respelling.offset - 1), respelling.offset + 2)
        row["beside_correction"] = respelling.context[around] != sentence[around]
    return rows


def _pair_features(respelling: Respelling, vocabulary: Vocabulary, usage: Usage) -> Features:
    offset, meant, context, _ = respelling
    typed, column = context[offset], vocabulary.columns[meant]
    likeness = vocabulary.similarity.compare(vocabulary.glyphs[typed])
    typed_count, meant_count = usage.runs.logs([typed, meant])
    slips = {name: usage.typos.log_count(key) for name, key in slip_keys(typed, meant, offset, context).items()}
    around = [context[max(0, offset - 1) : offset + 1], context[offset : offset + 2]]
    in_context = zip((slips["with_before"], slips["with_after"]), usage.runs.logs(around), strict=True)
    return {
        "sound": int(likeness.sound[column]),
        "same_syllable": int(likeness.sound[column]) <= Sound.OTHER_READING,
        "shape": float(likeness.shape[column]),
        "typed_count": typed_count,
        "meant_count": meant_count,
        "slip_count": slips["pair"],
        "slip_count_in_context": max(slips["with_before"], slips["with_after"]),
        "slip_rate_in_context": max((slip - usual for slip, usual in in_context if slip), default=-12.0),
        "slip_rate": slips["pair"] - typed_count if slips["pair"] else -15.0,
        "reverse_slip_count": usage.typos.log_count(meant + typed),
        "typed_slip_rate": slips["typed"] - typed_count,
        "meant_slip_rate": slips["meant"] - meant_count,
        **{f"typed_{char}": typed == char for char in _SPECIAL},
        **{f"meant_{char}": meant == char for char in _SPECIAL},
        "typed_repeats": context.count(typed) - 1,
        "meant_repeats": context.count(meant),
        "after_surname": _surname_distance(context, offset),
        "han_before": has_han(context[max(0, offset - 1) : offset]),
        "han_after": has_han(context[offset + 1 : offset + 2]),
    }


def _surname_distance(text: str, offset: int) -> int:
    return next((back for back in (1, 2) if offset >= back and text[offset - back] in SURNAMES), 0)


def _usage_features(respelling: Respelling, usage: Usage) -> Features:
    offset, meant, context, _ = respelling
    before = context[max(0, offset - LONGEST_WORD) : offset].rjust(LONGEST_WORD)
    after = context[offset + 1 : offset + 1 + LONGEST_WORD].ljust(LONGEST_WORD)
    as_typed, as_meant = (_fit(before + char + after, usage) for char in (context[offset], meant))
    features = {f"{name}_gain": as_meant[name] - as_typed[name] for name in as_typed}
    for side, char, fit in (("typed", context[offset], as_typed), ("meant", meant, as_meant)):
        features |= {f"{side}_{name}": value for name, value in fit.items() if name != "segmentation"}
        repeats = max(context.count(before[-1] + char), context.count(char + after[0]))
        features[f"{side}_pair_repeats"] = repeats
    return features | _neighbour_classes(before, after, usage)


def _neighbour_classes(before: str, after: str, usage: Usage) -> Features:
    """The classes of the longest words on each side, which decide between 的, 地 and 得."""
    sizes = range(LONGEST_WORD, 0, -1)
    features: Features = {}
    for side, texts in (("before", [before[-n:] for n in sizes]), ("after", [after[:n] for n in sizes])):
        counts = usage.words.logs(texts)
        word = next((text for text, count in zip(texts, counts, strict=True) if count > 2), "")
        classes = usage.words.logs(name + word for name in WORD_CLASSES)
        features |= {f"{name}_{side}": count > 0 for name, count in zip(WORD_CLASSES, classes, strict=True)}
        features[f"word_length_{side}"] = len(word)
    return features


def _fit(window: str, usage: Usage) -> Features:
    """How usual the middle character of `window` is in its place."""
    middle = LONGEST_WORD
    segmentation, words = usage.segment(window)
    formed = {(a, b): count for (a, b), count in words.items() if count and a <= middle < b and b - a > 1}
    pairs, triples = (
        usage.runs.logs(window[start : start + size] for start in range(middle - size + 1, middle + 1))
        for size in (2, 3)
    )
    return {
        "segmentation": segmentation,
        "word_count": max(formed.values(), default=0),
        "word_length": max((end - start for start, end in formed), default=1),
        "pair_most": max(pairs),
        "pair_least": min(pairs),
        "triple_most": max(triples),
        "triple_sum": sum(triples),
    }
