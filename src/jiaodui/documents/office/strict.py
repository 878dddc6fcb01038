"""Strict Open XML, which for text differs from the usual kind only in the names of its namespaces."""

import re
from collections.abc import Callable

STRICT = b"http://purl.oclc.org/ooxml/"
_DECLARING_TAG = re.compile(rb"<(?=[^<>]*?xmlns)[^<>]*+>")
_DECLARATION = re.compile(rb"""(\sxmlns(?::[\w.-]+)?\s*=\s*["'])([^"']*)""")


def _renamed(content: bytes, rename: Callable[[bytes], bytes]) -> bytes:
    return _DECLARING_TAG.sub(lambda tag: _DECLARATION.sub(lambda d: d[1] + rename(d[2]), tag[0]), content)


class Namespaces:
    """Gives a package's parts the usual namespaces as they are read, and their own back as they are written."""

    def __init__(self) -> None:
        self._stored: dict[bytes, bytes] = {}

    def as_usual(self, content: bytes) -> bytes:
        return _renamed(content, self._usual) if STRICT in content else content

    def as_stored(self, content: bytes) -> bytes:
        return _renamed(content, lambda name: self._stored.get(name, name)) if self._stored else content

    def _usual(self, name: bytes) -> bytes:
        if not name.startswith(STRICT):
            return name
        usual = b"http://schemas.openxmlformats.org/" + name.removeprefix(STRICT).replace(b"/", b"/2006/", 1)
        self._stored[usual] = name
        return usual
