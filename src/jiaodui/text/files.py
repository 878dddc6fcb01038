"""Bytes to text and back, and writing a file without risking it."""

import codecs
import gzip
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import chardet

from jiaodui.errors import JiaoduiError

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5")


class Decoded(NamedTuple):
    text: str
    """Without its byte-order mark; line ends as they were."""
    encoding: str
    """A codec that writes no mark of its own."""
    mark: bytes

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.encoding)


def decode(data: bytes, name: str, encoding: str | None = None) -> Decoded:
    encoding = encoding or chardet.detect(data, include_encodings=_ENCODINGS)["encoding"] if data else "utf-8"
    if encoding is None:
        raise JiaoduiError(f"{name}: not a text file in UTF-8, UTF-16, GB18030 or Big5")
    try:
        utf16 = "utf-16-be" if data.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
        codec = codecs.lookup(encoding).name
        codec = {"ascii": "utf-8", "utf-8-sig": "utf-8", "utf-16": utf16}.get(codec, codec)
        text = data.decode(codec)
    except LookupError:
        raise JiaoduiError(f"unknown encoding: {encoding}") from None
    except UnicodeDecodeError as error:
        raise JiaoduiError(
            f"{name}: byte {error.start} is not valid {encoding}; the file is damaged or in another encoding"
        ) from None
    mark = "\ufeff".encode(codec) if text.startswith("\ufeff") else b""
    return Decoded(text.removeprefix("\ufeff"), codec, mark)


def read_text(path: Path) -> str:
    """A data file's text, unpacked if its name ends in .gz."""
    try:
        data = path.read_bytes()
        return decode(gzip.decompress(data) if path.suffix == ".gz" else data, str(path)).text
    except (OSError, EOFError, zlib.error) as error:
        raise JiaoduiError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def read_lines(path: Path) -> list[str]:
    """Only CR and LF end a line: `str.splitlines` would also cut at characters inside a sentence."""
    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n") if text else []


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft to write, which then takes the place of `path` in one step or not at all."""
    target = path.resolve()
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".jiaodui-") as scratch:
        draft = Path(scratch, target.name)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
