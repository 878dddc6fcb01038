"""What the grammar rankers know about a candidate, before it is verified.

A stored ranker names the features that it takes, so features may be added but never changed.
"""

import math
from typing import get_args

from jiaodui.checks.model.first_pass import head_evidence
from jiaodui.checks.model.grammar.rewordings import BLANK, MARKS, Rewording, Way
from jiaodui.checks.model.grammar.tags import Action, Gap
from jiaodui.checks.model.ranking import Features
from jiaodui.checks.model.reading import Reading
from jiaodui.lexicon.usage import LONGEST_WORD, Usage
from jiaodui.text.alignment import Change
from jiaodui.text.script import has_han

_COMMONEST = "了的是"
_ACTIONS = {
    "delete": [Action.DELETE],
    "replace": [Action.REPLACE_WITH_ONE, Action.REPLACE_WITH_TWO, Action.REPLACE_WITH_MORE],
    "swap": [Action.MOVE_LATER, Action.MOVE_EARLIER],
}


def rewrite_key(old: str, new: str, before: str = "", after: str = "") -> str:
    return f"{before}[{old}>{new}]{after}"


def rewrite_keys(text: str, change: Change) -> dict[str, str]:
    """Under these, a model folder counts the corrections in its training data."""
    start, end, new = change
    old, before, after = text[start:end], text[start - 1 : start] or " ", text[end : end + 1] or " "
    shape = BLANK * len(new)
    return {
        "rewrite": rewrite_key(old, new),
        "rewrite_with_before": rewrite_key(old, new, before=before),
        "rewrite_with_after": rewrite_key(old, new, after=after),
        "any_rewrite_between": rewrite_key(old, shape, before, after),
        "any_rewrite_with_before": rewrite_key(old, shape, before=f"*{before}"),
        "any_rewrite_with_after": rewrite_key(old, shape, after=f"{after}*"),
    }


def _log(probability: float) -> float:
    return math.log(probability + 1e-4)


def tag_features(reading: Reading, rewording: Rewording) -> Features:
    assert reading.tagging
    (actions, gaps), trouble = reading.tagging, reading.tagging.trouble
    way, first, last, (start, end, new), probability = rewording
    here = slice(first, max(last, first + 1))
    doubts = [(doubt.place, next(iter(doubt.rivals.values()))["first"]) for doubt in reading.doubts]
    features: Features = {f"is_{name}": way == name for name in get_args(Way)}
    for name, columns in _ACTIONS.items():
        chances = actions[:, columns].sum(axis=1)
        features[f"{name}_here"] = _log(chances[here].mean())
        features[f"{name}_before"] = _log(chances[first - 1] if first > 1 else 0)
        features[f"{name}_after"] = _log(chances[last])
    return {
        **features,
        **head_evidence(reading.tagging, reading.suspicion, here.start, here.stop),
        "tagged": _log(probability) - _log(1 - probability),
        "blanks": new.count(BLANK),
        "gap_here": _log(1 - gaps[first, Gap.NOTHING]),
        "gap_after": _log(1 - gaps[min(here.stop, len(gaps) - 1), Gap.NOTHING]),
        "gap_before": _log(1 - gaps[first - 1, Gap.NOTHING] if first > 1 else 0),
        "trouble_around": _log(trouble[max(0, first - 4) : last + 4].sum()),
        "misspelt_here": max((doubt for place, doubt in doubts if start - 1 <= place <= end), default=-6.0),
        "misspelt_near": max((doubt for place, doubt in doubts if start - 3 <= place <= end + 2), default=-6.0),
    }


def wording_features(sentence: str, change: Change, usage: Usage) -> Features:
    start, end, new = change
    old = sentence[start:end]
    before = sentence[max(0, start - LONGEST_WORD) : start].rjust(LONGEST_WORD)
    after = sentence[end : end + LONGEST_WORD].ljust(LONGEST_WORD)
    keys = rewrite_keys(sentence, change)
    features = usage.style(sentence) | dict(zip(keys, usage.rewrites.logs(keys.values()), strict=True))
    as_written, as_changed = _fit(before, old, after, usage), _fit(before, new, after, usage)
    features |= {f"{name}_gain": as_changed[name] - as_written[name] for name in as_written}
    for side, text, fit in (("old", old, as_written), ("new", new, as_changed)):
        features |= {f"{side}_{name}": value for name, value in fit.items() if name != "segmentation"}
        features |= {f"{side}_is_{char}": text == char for char in _COMMONEST}
        features |= {
            f"{side}_length": len(text),
            f"{side}_count": usage.runs.logs([text])[0],
            f"{side}_is_mark": bool(text) and text in MARKS,
            f"{side}_doubles": bool(text) and (before.endswith(text) or after.startswith(text)),
            f"{side}_repeats": sentence.count(text) if text else 0,
        }
    return features | {
        "rewrite_rate": features["rewrite"] - max(features["old_count"], features["new_count"]),
        "han_before": has_han(before[-1]),
        "han_after": has_han(after[0]),
        "mark_before": before[-1] in MARKS,
        "mark_after": after[0] in MARKS,
        "at_start": not start,
        "at_end": end == len(sentence),
        "has_stop": any(mark in sentence[-3:] for mark in "。？！?!"),
    }


def _fit(before: str, middle: str, after: str, usage: Usage) -> Features:
    """How usual `middle` is in its place; if it is empty, how usual the join is."""
    window, start, end = before + middle + after, len(before), len(before + middle)
    segmentation, words = usage.segment(window)
    over = {(a, b): count for (a, b), count in words.items() if count and b - a > 1 and a < end and b > start}
    pairs, triples = (usage.runs.logs(window[at : at + size] for at in range(start - size + 1, end)) for size in (2, 3))
    return {
        "segmentation": segmentation,
        "word_count": max(over.values(), default=0),
        "word_length": max((b - a for a, b in over), default=1),
        "pair_least": min(pairs),
        "pair_most": max(pairs),
        "triple_least": min(triples),
        "triple_mean": sum(triples) / len(triples),
    }
