"""Templates and maths in HTML or Markdown, which their parsers take for text.

A text may also speak of these signs, or put words in escaped brackets. So a pair counts only if no prose lies between.
"""

from jiaodui.text.script import HAN

_CLAUSE_MARKS = "，。；！？、"
_NO_BLANK_LINE = r"(?:\r\n?+|\n)(?![ \t]*[\r\n])"
_QUOTED = r""""[^"\r\n]*+"|'[^'\r\n]*+'|`[^`{}，。\r\n]*+`"""
_EXPRESSION = rf"{_QUOTED}|[^{{}}\r\n{_CLAUSE_MARKS}]|{_NO_BLANK_LINE}"
TEMPLATE_VALUE = rf"\{{\{{(?>(?:{_EXPRESSION}|\{{(?>(?:{_EXPRESSION}){{0,2000}})\}}){{0,2000}})\}}\}}"

# Chinese in a formula stands in braces, as in \text{…}.
_GROUP = r"\{(?>(?:[^{}\\$]++|\\[^()\[\]])*)\}"
_FORMULA = rf"(?>(?:{_GROUP}|\\[^()\[\]]|[^\\$`{_CLAUSE_MARKS}]|(?<![{HAN}])[{_CLAUSE_MARKS}])*)"
_ONLY_WORDS = rf"[^\\_^=<>+/{HAN}]*+[{HAN}][^\\_^=<>+/]*+\\[)\]]"
# \(速度\) names a quantity.
_OPENING = rf"\\\((?=[^\\]{{0,4}}\\\))|\\[(\[](?!{_ONLY_WORDS})"
MATHS = rf"(?:{_OPENING}){_FORMULA}\\[)\]]|\$\${_FORMULA}\$\$"
