"""What the counts say of a change: how usual its place reads before and after, and how often others made it."""

import math
from functools import cache, lru_cache

import numpy as np

from jiaodui.checks.model.candidate import BLANK, Features
from jiaodui.lexicon.counts import hashed
from jiaodui.lexicon.idioms import IDIOM_LENGTH
from jiaodui.lexicon.tables import Tables
from jiaodui.lexicon.typos import slip_keys
from jiaodui.lexicon.usage import LONGEST_WORD, WORD_CLASSES, Span, likeliest_split
from jiaodui.text.alignment import Change

_LOG_TOTAL = math.log(1e7)
_BACKING_OFF = 1.2


def rewrite_keys(text: str, change: Change) -> dict[str, str]:
    """Under these, a model folder counts the corrections in its training data."""
    start, end, new = change
    old, before, after = text[start:end], text[start - 1 : start] or " ", text[end : end + 1] or " "
    exactly, in_shape = f"[{old}>{new}]", f"[{old}>{BLANK * len(new)}]"
    return {
        "exactly": exactly,
        "with_before": before + exactly,
        "with_after": exactly + after,
        "any_between": before + in_shape + after,
        "any_with_before": f"*{before}{in_shape}",
        "any_with_after": f"{in_shape}{after}*",
    }


def wording_features(sentence: str, change: Change, tables: Tables) -> Features:
    start, end, new = change
    before = sentence[max(0, start - LONGEST_WORD) : start].rjust(LONGEST_WORD, "\n")
    old, after = sentence[start:end], sentence[end : end + LONGEST_WORD].ljust(LONGEST_WORD, "\n")
    typed, meant = _fit(before, old, after, tables), _fit(before, new, after, tables)
    features: Features = {}
    for name in typed:
        features[f"old_{name}"], features[f"{name}_gain"] = typed[name], meant[name] - typed[name]
    features |= {f"new_{name}": meant[name] for name in ("alone", "word_2", "word_long", "idiom", "general_least_2")}
    keys = rewrite_keys(sentence, change) | {"undone": f"[{new}>{old}]"}
    hashes = hashed(keys.values())
    for writer, usage in (("learners", tables.general), ("natives", tables.fields)):
        counts = dict(zip(keys, usage.rewrites.logs_of(hashes).tolist(), strict=True))
        features |= {f"{writer}_{name}": count for name, count in counts.items()}
        features[f"{writer}_rate"] = counts["exactly"] - (typed if old else meant)["alone"]
        features[f"{writer}_rate_before"] = counts["with_before"] - typed["general_left"]
        features[f"{writer}_rate_after"] = counts["with_after"] - typed["general_right"]
    slips = slip_keys(old, new, start, sentence)
    features |= {
        f"slip_{n}": tables.general.typos.log_count(key) * (len(old) == len(new) == 1) for n, key in slips.items()
    }
    return features | _neighbour_classes(before, after, tables)


@cache
def _spans(length: int) -> list[Span]:
    return [(start, end) for end in range(1, length + 1) for start in range(max(0, end - LONGEST_WORD), end)]


@lru_cache(maxsize=64)
def _fit(before: str, middle: str, after: str, tables: Tables) -> Features:
    """Of the runs and words that hold some of `middle` or, if it is empty, the join."""
    window, start, end = before + middle + after, len(before), len(before + middle)
    spans = _spans(len(window))
    hashes = hashed([window[a:b] for a, b in spans])
    listed = np.maximum(tables.general.words.logs_of(hashes), tables.fields.words.logs_of(hashes))
    words = dict(zip(spans, listed.tolist(), strict=True))
    over = {size: [(at, at + size) for at in range(start - size + 1, end)] for size in (2, 3, 4)}
    features = {
        "split": likeliest_split(words),
        "word_2": max(words[span] for span in over[2]),
        "word_long": max(words[span] for span in over[3] + over[4]),
        "word_exactly": words.get((start, end), 0),
        "idiom": any(window[a:b] in tables.general.idioms for a, b in over[IDIOM_LENGTH]),
    }
    for name, usage, longest in (("general", tables.general, 3), ("field", tables.fields, 4)):
        runs = dict(zip(spans, usage.runs.logs_of(hashes).tolist(), strict=True))
        features.setdefault("alone", runs.get((start, end), 0))
        features[f"{name}_fluency"] = sum(_log_chance(runs, last, longest) for last in range(start + 1, end + longest))
        for size in range(2, longest + 1):
            counts = [runs[span] for span in over[size]]
            features[f"{name}_most_{size}"], features[f"{name}_mean_{size}"] = max(counts), sum(counts) / len(counts)
        pairs = [runs[span] for span in over[2]]
        features |= {f"{name}_left": pairs[0], f"{name}_right": pairs[-1], f"{name}_least_2": min(pairs)}
    return features


def _log_chance(runs: dict[Span, float], last: int, longest: int) -> float:
    """Of the character that ends at `last`, after the longest run that was seen with it."""
    for size in range(longest, 1, -1):
        if count := runs[last - size, last]:
            return min(0, count - runs[last - size, last - 1]) - _BACKING_OFF * (longest - size)
    return runs[last - 1, last] - _LOG_TOTAL - _BACKING_OFF * (longest - 1)


@lru_cache(maxsize=64)
def _neighbour_classes(before: str, after: str, tables: Tables) -> Features:
    """The classes of the longest words on each side, which decide between 的, 地 and 得."""
    words, sizes = tables.general.words, range(LONGEST_WORD, 0, -1)
    features: Features = {}
    for side, texts in (("before", [before[-n:] for n in sizes]), ("after", [after[:n] for n in sizes])):
        word = next((text for text, count in zip(texts, words.logs(texts), strict=True) if count > 2), "")
        classes = words.logs(name + word for name in WORD_CLASSES)
        features |= {f"{name}_{side}": count > 0 for name, count in zip(WORD_CLASSES, classes, strict=True)}
        features[f"word_length_{side}"] = len(word)
    return features
