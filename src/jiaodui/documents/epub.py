"""EPUB: the chapters and the table of contents, each read as HTML."""

import copy
import io
import posixpath
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import BinaryIO
from urllib.parse import unquote

from lxml import etree

from jiaodui.documents import limits
from jiaodui.documents.archives import Archive
from jiaodui.documents.document import Finding, Part, ReadOptions, Source, open_source
from jiaodui.documents.html import read_html
from jiaodui.documents.textfile import TextFile
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.text.edit import Edit

_TEXT_TYPES = ("application/xhtml+xml", "text/html", "application/x-dtbncx+xml")
_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"


def _damaged(reason: str) -> JiaoduiError:
    return JiaoduiError(tr("damaged, or not an EPUB ({reason}); get another copy", reason=reason))


def _xml(archive: Archive, name: str) -> etree._Element:
    limits.require_size(archive.sizes.get(name, 0), limits.WHOLE_TEXT_BYTES, name)
    try:
        return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        raise _damaged(tr("{part} is not XML at line {line}", part=name, line=error.lineno)) from None


def _root(archive: Archive) -> str:
    """Some books are packed together with the folder that they were made in."""
    containers = (name for name in archive.sizes if f"/{name}".endswith(f"/{_CONTAINER}"))
    return min(containers, key=len, default="").removesuffix(_CONTAINER)


def _text_names(archive: Archive, root: str) -> list[str]:
    """In reading order, and then those outside it, such as the table of contents."""
    names: list[str] = []
    for rendition in _xml(archive, root + _CONTAINER).iter("{*}rootfile"):
        package = _xml(archive, path := root + rendition.get("full-path", ""))
        items = {
            item.get("id"): posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(item.get("href", ""))))
            for item in package.iter("{*}item")
            if item.get("media-type") in _TEXT_TYPES
        }
        spine = (entry.get("idref") for entry in package.iter("{*}itemref"))
        names += [*(items[key] for key in spine if key in items), *items.values()]
    return list(dict.fromkeys(names))


def _encrypted_names(archive: Archive, root: str) -> set[str]:
    """Many books encrypt their fonts and nothing else."""
    if root + _ENCRYPTION not in archive.sizes:
        return set()
    entries = _xml(archive, root + _ENCRYPTION).iter("{*}CipherReference")
    return {root + unquote(entry.get("URI", "")) for entry in entries}


class _ChapterPart(Part):
    """A chapter's own part, whose findings also name the chapter."""

    def __init__(self, name: str, part: Part, share: float) -> None:
        vars(self).update(vars(part))
        self.share, self._name, self._part = share, name, part

    def finding(self, edit: Edit) -> Finding | None:
        if (found := self._part.finding(edit)) is None:
            return None
        changes = [change._replace(owner=self._name) for change in found.changes]
        return found._replace(place=found.place._replace(where=self._name), changes=changes)

    def vetted(self, findings: list[Finding]) -> list[Finding]:
        return self._part.vetted(findings)


class EpubFile:
    tracks_changes = False

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._source = source
        archive = self._archive = Archive(source, _damaged)
        names = _text_names(archive, root := _root(archive))
        if _encrypted_names(archive, root).intersection(names):
            raise JiaoduiError(tr("its text is encrypted (DRM); get a copy without that"))
        for name in (name for name in names if name not in archive.sizes):
            options.unread(tr("{name} is listed in the book but missing from it", name=name))
        names = [name for name in names if name in archive.sizes]
        if not names:
            raise JiaoduiError(tr("has no chapter with text"))
        self._size = sum(archive.sizes[name] for name in names)
        limits.require_size(self._size, limits.UNPACKED_XML_BYTES, tr("its unpacked text"))
        with archive.opened() as book:
            contents = {name: book.read(name) for name in names}
        self._chapters = {
            name: TextFile(read_html, limits.WHOLE_TEXT_BYTES, content, options) for name, content in contents.items()
        }

    def parts(self) -> Iterator[Part]:
        for name, chapter in self._chapters.items():
            for part in chapter.parts():
                yield _ChapterPart(name, part, chapter.size / max(self._size, 1))

    def lines(self) -> list[str]:
        return [f"{name}: {line.rstrip()}\n" for name, chapter in self._chapters.items() for line in chapter.lines()]

    def write(self, output: BinaryIO, findings: Iterable[Finding], *, tracked: bool) -> None:
        by_chapter = defaultdict(list)
        for finding in findings:
            by_chapter[finding.changes[0].owner].append(finding)
        if not by_chapter:
            with open_source(self._source) as file:
                output.writelines(file)
            return
        # zipfile goes back to fill in its headers, which an output opened for appending would not allow.
        packed = io.BytesIO()
        with self._archive.opened() as old, zipfile.ZipFile(packed, "w") as new:
            # Each entry keeps its order and its compression: `mimetype` must be first, and uncompressed.
            for entry in old.infolist():
                content = io.BytesIO()
                if found := by_chapter.get(entry.filename):
                    self._chapters[entry.filename].write(content, found, tracked=False)
                new.writestr(copy.copy(entry), content.getvalue() if found else old.read(entry))
        output.write(packed.getbuffer())
