"""The rules that a glossary's findings go by."""

from jiaodui.checks.rule import Rule, Wording

_SOURCE = Wording("your glossary", "用户词表")

FORM = Rule(
    name="glossary.form",
    title=Wording("A form that the glossary replaces", "词表规定要替换的写法"),
    source=_SOURCE,
    safe=True,
)
NEAR_MISS = Rule(
    name="glossary.near_miss",
    title=Wording("Nearly a term in the glossary", "与词表中的词同音，或只差一个字"),
    source=_SOURCE,
)
RULES = [FORM, NEAR_MISS]
