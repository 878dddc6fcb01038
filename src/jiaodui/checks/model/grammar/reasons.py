"""Says what a grammar finding is."""

from jiaodui.checks.model.cascade import Choice
from jiaodui.text.edit import Edit
from jiaodui.text.kinds import kind_of_change
from jiaodui.text.language import Language

_WORDING = {
    "en": {
        "missing": "“{new}” seems to be missing",
        "extra": "“{old}” seems not to belong here",
        "doubled": "“{old}” is repeated",
        "word_choice": "“{new}” fits better here than “{old}”",
        "order": "these are in the wrong order",
        "spelling": "similar sound or shape",
    },
    "zh": {
        "missing": "疑似缺少“{new}”",
        "extra": "“{old}”疑似多余",
        "doubled": "“{old}”重复",
        "word_choice": "此处“{new}”比“{old}”更合适",
        "order": "顺序颠倒",
        "spelling": "音近或形近",
    },
}


def grammar_edit(sentence: str, choice: Choice, language: Language, *, misspelt: bool = False) -> Edit:
    start, end, new = choice.change
    old = sentence[start:end]
    reason = kind = kind_of_change(old, new, misspelt=misspelt)
    if not new and (sentence.endswith(old, 0, start) or sentence.startswith(old, end)):
        reason = "doubled"
    elif kind == "punctuation":
        reason = "word_choice" if old and new else "extra" if old else "missing"
    message = _WORDING[language][reason].format(old=old, new=new)
    return Edit(start, end, old, new, kind, choice.confidence, choice.alternatives, message)
