"""Turns a score into an edit that says why it is made."""

from dataclasses import replace

from jiaodui.checks.model.candidate import Score
from jiaodui.hanzi.glyphs import Glyph, all_glyphs
from jiaodui.hanzi.particles import PARTICLES
from jiaodui.hanzi.similarity import LOOK_ALIKE, Similarity, Sound
from jiaodui.lexicon.words import Lexicon
from jiaodui.text.edit import Edit
from jiaodui.text.kinds import kind_of_change
from jiaodui.text.language import Language

_WORDING = {
    "en": {
        "same": "same sound ({typed})",
        "near": "similar sound ({typed}, {meant})",
        "shape": "similar shape",
        "context": "does not fit the context",
        "particle": "的 comes before a noun, 地 before a verb, 得 before a complement",
        "missing": "“{new}” seems to be missing",
        "extra": "“{old}” seems not to belong here",
        "doubled": "“{old}” is repeated",
        "word_choice": "“{new}” fits better here than “{old}”",
        "order": "these are in the wrong order",
        "and": ", ",
        "colon": ": ",
    },
    "zh": {
        "same": "同音（{typed}）",
        "near": "音近（{typed}、{meant}）",
        "shape": "形近",
        "context": "与上下文不符",
        "particle": "名词前用“的”，动词前用“地”，补语前用“得”",
        "missing": "疑似缺少“{new}”",
        "extra": "“{old}”疑似多余",
        "doubled": "“{old}”重复",
        "word_choice": "此处“{new}”比“{old}”更合适",
        "order": "顺序颠倒",
        "and": "，",
        "colon": "：",
    },
}


def explain(typed: Glyph, meant: Glyph, language: Language) -> str:
    wording = _WORDING[language]
    if {typed.char, meant.char} <= PARTICLES:
        return f"{wording['same'].format(typed='de')}{wording['colon']}{wording['particle']}"
    sound, shape, _ = Similarity([meant]).compare(typed)
    reasons = []
    if shared := [syllable for syllable in typed.syllables if syllable in meant.syllables]:
        reasons.append(wording["same"].format(typed=shared[0]))
    elif sound[0] <= Sound.NEAR_OTHER_READING:
        reasons.append(wording["near"].format(typed=typed.syllables[0], meant=meant.syllables[0]))
    if shape[0] >= LOOK_ALIKE - 0.1:
        reasons.append(wording["shape"])
    return wording["and"].join(reasons).replace("v", "ü") or wording["context"]


def explain_word(typed: str, meant: str, language: Language) -> str:
    """As `explain`, for the characters in which two words of one length differ."""
    wording, glyphs = _WORDING[language], all_glyphs()
    pairs = [(glyphs[a], glyphs[b]) for a, b in zip(typed, meant, strict=True) if a != b and {a, b} <= glyphs.keys()]
    shared = [next((s for s in a.syllables if s in b.syllables), "") for a, b in pairs]
    if pairs and all(shared) and (len(pairs) > 1 or {pairs[0][0].char, pairs[0][1].char} <= PARTICLES):
        return wording["same"].format(typed=" ".join(shared).replace("v", "ü"))
    return wording["and"].join(dict.fromkeys(explain(*pair, language) for pair in pairs)) or wording["context"]


def edit_of(sentence: str, score: Score, language: Language) -> Edit:
    (start, end, new), glyphs = score.change, all_glyphs()
    old = sentence[start:end]
    reason = kind = kind_of_change(old, new, misspelt=score.misspelt)
    if kind == "spelling":
        is_character = {old, new} <= glyphs.keys()
        message = explain(glyphs[old], glyphs[new], language) if is_character else explain_word(old, new, language)
        return Edit(start, end, old, new, kind, score.native, message=message)
    if not new and (sentence.endswith(old, 0, start) or sentence.startswith(old, end)):
        reason = "doubled"
    elif kind == "punctuation":
        reason = "word_choice" if old and new else "extra" if old else "missing"
    return Edit(start, end, old, new, kind, score.native, message=_WORDING[language][reason].format(old=old, new=new))


def with_word(sentence: str, edit: Edit, lexicon: Lexicon, language: Language) -> Edit:
    """Names the misspelt word. 的 in 目的 is no particle, so it gets the rule and the reason of any other character."""
    if edit.kind != "spelling":
        return edit
    before, after = lexicon.rest_of_word(sentence, edit)
    typed, meant = (before + middle + after for middle in (edit.original, edit.replacement))
    if meant == edit.replacement:
        return edit
    if {edit.original, edit.replacement} <= PARTICLES:
        if not lexicon.is_noun_or_verb(meant):
            return edit
        edit = replace(edit, rule=edit.rule or "spelling.character", message=explain_word(typed, meant, language))
    return replace(edit, message=f"{edit.message}{_WORDING[language]['colon']}{typed} → {meant}")
