"""The settings at the top of a page."""

import re
import tomllib

import yaml

from jiaodui.documents.nested import Nested
from jiaodui.documents.strings import add_message, escape_in_setting
from jiaodui.documents.textfile import Stretch
from jiaodui.documents.yaml import add_yaml

_END = r"[ \t]*(?:\r\n?|\n|\Z)"
_FENCED = re.compile(
    r"\s*(?P<fence>---|\+\+\+)[ \t]*[\r\n](?=(?>(?:\s*#[^\r\n]*+)*)\s*(?:[\w\"' -]+[:=]|\[))"
    rf"(?P<settings>.*?[\r\n])(?:\1|\.\.\.){_END}",
    re.DOTALL,
)
# Hexo needs no opening fence.
_BARE = re.compile(rf"(?P<fence>)(?P<settings>(?:title|layout|date):(?:[^\r\n]++(?:\r\n?|\n))+?)---{_END}")
_JSON = re.compile(rf'(?:;;;\s*|\{{\s*)?"[\w-]+"[ \t]*:.*?[\r\n](?:\}}|;;;){_END}', re.DOTALL)
# Other values (tags, slugs, layouts) are names that something else depends on.
_KEYS = "title|subtitle|description|summary|abstract|excerpt|linkTitle|sidebar_label"
_PROSE_PATH = re.compile(rf"{_KEYS}|hero\.(?:text|tagline)|features\.(?:title|details)")
_LINE = re.compile(rf"(?<![^\r\n])({_KEYS})[ \t]*[:=][ \t]*(\"\"\".*?\"\"\"|'''.*?'''|[^\r\n]+)", re.DOTALL)
_QUOTED = re.compile(r"""(\"\"\"|'''|["']?)(.*)\1(?:[ \t]+#[^\r\n]*)?[ \t]*""", re.DOTALL)


def _add_lines(stretch: Stretch, start: int, end: int) -> None:
    for line in _LINE.finditer(stretch.source, start, end):
        if value := _QUOTED.fullmatch(stretch.source, *line.span(2)):
            string = Nested(escape_in_setting)
            string.add(value[2], value.start(2))
            string.read(add_message, stretch)


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        return False
    return True


def add_front_matter(stretch: Stretch) -> int:
    """Returns where the page's body starts."""
    source = stretch.source
    front = _FENCED.match(source) or _BARE.match(source)
    if front is None:
        return found.end() if (found := _JSON.match(source)) else 0
    if front["fence"] == "+++":
        stretch.skeleton.append(_is_toml(front["settings"]))
        _add_lines(stretch, *front.span("settings"))
        return front.end()
    try:
        add_yaml(stretch, *front.span("settings"), lambda path, _: bool(_PROSE_PATH.fullmatch(path)))
    except yaml.YAMLError:
        # Some generators are more lenient than YAML is.
        _add_lines(stretch, *front.span("settings"))
    return front.end()
