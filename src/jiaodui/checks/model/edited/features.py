"""What the rankers for edited text know about a change, beside the checks' own features.

A stored ranker names the features that it takes, so features may be added but never changed.
"""

from jiaodui.checks.model.edited.runs import run_features, sides
from jiaodui.checks.model.grammar.features import rewrite_keys
from jiaodui.checks.model.names import in_given_name
from jiaodui.checks.model.ranking import Features
from jiaodui.lexicon.fields import Fields
from jiaodui.lexicon.usage import LONGEST_WORD, Usage
from jiaodui.lexicon.words import Lexicon
from jiaodui.text.alignment import Change


def change_features(sentence: str, change: Change, usage: Usage, fields: Fields) -> Features:
    old, (before, after) = sentence[change.start : change.end], sides(sentence, change, 1)
    keys = {f"fixed_{name}": key for name, key in rewrite_keys(sentence, change).items()}
    keys["fixed_undone"] = rewrite_keys(change.new, Change(0, len(change.new), old))["rewrite"]
    features: Features = dict(zip(keys, fields.usage.rewrites.logs(keys.values()), strict=True))
    features |= run_features("general", sentence, change, usage.runs.logs, 3)
    features |= run_features("field", sentence, change, fields.usage.runs.logs)
    return {
        **features,
        **word_features(sentence, change, fields.usage),
        "fixed_rate": features["fixed_rewrite"] - fields.usage.runs.logs([old or change.new])[0],
        "fixed_rate_before": features["fixed_rewrite_with_before"] - features["field_old_left"],
        "fixed_rate_after": features["fixed_rewrite_with_after"] - features["field_old_right"],
        "in_given_name": in_given_name(sentence, change, Lexicon(usage)),
        "latin_beside": sum(char.isascii() and char != "\n" for char in before + after),
    }


def word_features(sentence: str, change: Change, usage: Usage) -> Features:
    """How the text splits into words as it is and as it would be."""
    (before, after), old = sides(sentence, change, LONGEST_WORD), sentence[change.start : change.end]
    features: Features = {}
    for side, middle in (("old", old), ("new", change.new)):
        segmentation, words = usage.segment(before + middle + after)
        start, end = len(before), len(before + middle)
        over = {b - a: 0.0 for a, b in words}
        for (a, b), count in words.items():
            if a <= start - (not middle) and b >= end + (not middle):
                over[b - a] = max(over[b - a], count)
        features |= {f"term_{side}_split": segmentation, f"term_{side}_2": over[2]}
        features[f"term_{side}_long"] = max(over[3], over[4])
    gains = {
        f"term_{name}_gain": features[f"term_new_{name}"] - features[f"term_old_{name}"]
        for name in ("split", "2", "long")
    }
    return features | gains
