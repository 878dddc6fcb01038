"""Says why a character is thought to be a slip for another."""

from jiaodui.checks.model.cascade import Choice
from jiaodui.hanzi.glyphs import Glyph, all_glyphs
from jiaodui.hanzi.particles import PARTICLES
from jiaodui.hanzi.similarity import LOOK_ALIKE, Similarity, Sound
from jiaodui.text.edit import Edit
from jiaodui.text.language import Language

_WORDING = {
    "en": {
        "same": "same sound ({typed})",
        "near": "similar sound ({typed}, {meant})",
        "shape": "similar shape",
        "context": "does not fit the context",
        "particle": "的 comes before a noun, 地 before a verb, 得 before a complement",
        "and": ", ",
    },
    "zh": {
        "same": "同音（{typed}）",
        "near": "音近（{typed}、{meant}）",
        "shape": "形近",
        "context": "与上下文不符",
        "particle": "名词前用“的”，动词前用“地”，补语前用“得”",
        "and": "，",
    },
}


def explain(typed: Glyph, meant: Glyph, language: Language) -> str:
    wording = _WORDING[language]
    if {typed.char, meant.char} <= PARTICLES:
        return f"{wording['same'].format(typed='de')}{'：' if language == 'zh' else ': '}{wording['particle']}"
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


def spelling_edit(sentence: str, choice: Choice, language: Language) -> Edit:
    start, end, meant = choice.change
    typed, glyphs = sentence[start:end], all_glyphs()
    reason = (
        explain(glyphs[typed], glyphs[meant], language) if len(meant) == 1 else explain_word(typed, meant, language)
    )
    return Edit(start, end, typed, meant, "spelling", choice.confidence, choice.alternatives, reason)
