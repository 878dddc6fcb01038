"""The rules that corrections from outside go by."""

from jiaodui.checks.rule import Rule, Wording

_LLM = Wording("your LLM", "用户的大模型")
_GIVEN = Wording("the corrections that you gave", "用户提供的修改")
_TITLES = {
    "spelling": Wording("A wrong character, says the LLM", "大模型指出的别字"),
    "word_choice": Wording("A word that does not fit, says the LLM", "大模型指出的用词不当"),
    "missing": Wording("A missing word, says the LLM", "大模型指出的漏字或成分残缺"),
    "extra": Wording("An extra word, says the LLM", "大模型指出的多字或赘余"),
    "order": Wording("Words in the wrong order, says the LLM", "大模型指出的语序不当"),
    "punctuation": Wording("A wrong or missing mark, says the LLM", "大模型指出的标点错误"),
    "note": Wording("A doubt of the LLM's, or a change too large to make for you", "大模型的疑问，或不宜代改的修改"),
}

LLM_RULES = [Rule(name=f"llm.{name}", title=title, source=_LLM) for name, title in _TITLES.items()]
GIVEN_RULES = [
    Rule(name="given.correction", title=Wording("A correction that came from elsewhere", "外来的修改"), source=_GIVEN),
    Rule(
        name="given.note",
        title=Wording(
            "A remark that came from elsewhere, or a change too large to make", "外来的意见，或不宜代改的修改"
        ),
        source=_GIVEN,
    ),
]
RULES = LLM_RULES + GIVEN_RULES
