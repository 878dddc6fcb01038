"""Bytes to text."""

import codecs
import gzip
import io
import re
import zlib
from pathlib import Path
from typing import BinaryIO

import chardet

from jiaodui.errors import JiaoduiError, describe
from jiaodui.messages import tr
from jiaodui.text.script import han_of

BYTE_ORDER_MARK = "\ufeff"
_SAMPLE_BYTES = 1 << 16
# The first of a run may be the last byte of a character.
_ASCII_RUN = re.compile(rb"([\t-\r -~])[\t-\r -~]{2,}")
_EXPECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5", "cp950")


def _telling_bytes(file: BinaryIO) -> bytes:
    """The detector weighs only a beginning, in which numbers and markup would drown the few bytes that tell."""
    chunk = file.read(_SAMPLE_BYTES)
    if b"\0" in chunk or chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return chunk
    sample = b""
    while chunk and len(sample) < _SAMPLE_BYTES:
        sample, chunk = _ASCII_RUN.sub(rb"\1 ", sample + chunk), file.read(_SAMPLE_BYTES)
    return sample


def undecodable(data: bytes, codec: str | None) -> JiaoduiError:
    """Why `data`, which starts at the start of a character, is not text."""
    # The data may end inside a character.
    strays = re.findall("\udc80|[\udc81-\udcff](?=...)", data.decode("gb18030", "surrogateescape"), re.DOTALL)
    as_utf8 = data.decode("utf-8", "replace")
    if {*strays} == {"\udc80"} and as_utf8.count("\ufffd") > len(han_of(as_utf8)):
        return JiaoduiError(tr("holds a € as only Windows writes it in GBK; save it as UTF-8"))
    if codec is None:
        return JiaoduiError(tr("not a text file in UTF-8, UTF-16, GB18030 or Big5"))
    return JiaoduiError(
        tr("not valid {encoding}: it is damaged or in another encoding; save it as UTF-8", encoding=codec),
        hint=tr("or name its encoding with --encoding"),
    )


def codec_for(file: BinaryIO, encoding: str | None = None) -> str:
    """A codec that treats a byte-order mark as a character, so that lengths in bytes can be counted."""
    sample = _telling_bytes(file)
    found = encoding or chardet.detect(sample, include_encodings=_EXPECTED, no_match_encoding="utf-8")["encoding"]
    if found is None:
        raise undecodable(sample, None)
    try:
        "a".encode(found, "replace")
    except (LookupError, UnicodeError):
        raise JiaoduiError(tr("unknown encoding: {name}", name=found)) from None
    utf16 = "utf-16-be" if sample.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
    codec = codecs.lookup(found).name
    return {"ascii": "utf-8", "utf-8-sig": "utf-8", "utf-16": utf16, "big5": "cp950"}.get(codec, codec)


def decoded(data: bytes, name: object, encoding: str | None = None) -> str:
    """`name` stands for the file in errors."""
    try:
        return data.decode(codec_for(io.BytesIO(data), encoding)).removeprefix(BYTE_ORDER_MARK)
    except UnicodeDecodeError as error:
        where = tr("{path}, byte {offset}", path=name, offset=error.start)
        raise JiaoduiError(f"{where}: {undecodable(error.object, error.encoding).plain}") from None
    except JiaoduiError as error:
        raise JiaoduiError(f"{name}: {describe(error)}") from None


def read_text(path: Path, encoding: str | None = None) -> str:
    """A data file's text, unpacked if its name ends in .gz."""
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    except (OSError, EOFError, zlib.error) as error:
        raise JiaoduiError(f"{path}: {describe(error)}") from None
    return decoded(data, path, encoding)


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """Only CR and LF end a line: `str.splitlines` would also cut at characters inside a sentence."""
    text = read_text(path, encoding).replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n") if text else []
