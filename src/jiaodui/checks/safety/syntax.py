"""Code and file names that stand in prose without markup."""

from jiaodui.checks.rules.patterns import compiled
from jiaodui.checks.rules.surroundings import after, before
from jiaodui.text.addresses import FILE_ENDING
from jiaodui.text.edit import Edit

_REACH = 60
_NEAR = "[一-鿿]{0,8}"
_OPEN_BEFORE = (
    # A call, a string that is assigned or passed, a placeholder, a tag.
    r"(?:[A-Za-z_][\w.]*\((?<![一-鿿]\()[^()]*|[(=\[{] ?['\"][^'\"]*|['\"] ?[,:] ?['\"][^'\"]*"
    r"|\{[^{}，。]*|<(?![\d=])[^<>，。 ]*"
    # An identifier, an option's value, an anchor, a handle, a path.
    rf"|(?:[_=@$\\]|(?<!#)#|(?:^|[^A-Za-z0-9一-鿿])\.{{0,2}}/|[a-z]/|/{_NEAR}/|--[a-z-]+ ){_NEAR})\Z"
)
_VERSION = r"[-_ ]?[vV]?\d[\d.-]{0,10}|\(\d\)|（[^（）]{1,6}）"
_GOES_ON = rf"{_NEAR}(?:[_=\\]|\(\)|/(?![A-Z一-鿿])|/{_NEAR}/|(?:{_VERSION})?{FILE_ENDING})"


def may_be_code(text: str, edit: Edit) -> bool:
    lead, rest = before(text, edit.start, _REACH), after(text, edit.end, _REACH)
    is_in_backticks = lead.count("`") % 2 and "`" in rest
    return bool(is_in_backticks or compiled(_OPEN_BEFORE).search(lead) or compiled(_GOES_ON).match(rest))
