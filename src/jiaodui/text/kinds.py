"""Names the kind of a change, by rules."""

import unicodedata

PAPER_TYPES = ("B", "CC", "CQ", "CD", "CJ")
_LONGEST_WORDING = 4
_SUBJECTS = ("我", "你", "您", "他", "她", "它", "我们", "你们", "他们", "她们", "它们")


def _is_punctuation(text: str) -> bool:
    return all(unicodedata.category(char).startswith("P") for char in text)


def kind_of_change(old: str, new: str, *, misspelt: bool = False) -> str:
    """One of the kinds of an `Edit`. `misspelt` if the two sound or look alike."""
    if _is_punctuation(old + new):
        return "punctuation"
    if not old or not new:
        return "extra" if old else "missing"
    if sorted(old) == sorted(new):
        return "order"
    return "spelling" if misspelt else "word_choice"


def paper_type(kind: str, old: str, new: str, before: str) -> str:
    """The HSK corpus's type, as in Wang et al.'s table 3. `before` is the text before the change."""
    lacks_subject = kind == "missing" and new in _SUBJECTS and _is_punctuation(before[-1:])
    if kind in ("spelling", "punctuation"):
        return "B"
    if kind == "order" or lacks_subject or max(len(old), len(new)) > _LONGEST_WORDING:
        return "CJ"
    return {"missing": "CQ", "extra": "CD"}.get(kind, "CC")
