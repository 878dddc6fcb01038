"""The zip of XML parts that Word and Excel files are."""

import copy
import io
import posixpath
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple
from urllib.parse import unquote

from lxml import etree

from jiaodui.documents import limits
from jiaodui.documents.document import Source, open_source, size_of
from jiaodui.errors import JiaoduiError

Element = etree._Element
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


class Relation(NamedTuple):
    id: str
    kind: str
    part: str


def _relations_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


class Package:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._trees: dict[str, Element] = {}
        self._changed: set[str] = set()
        self._xml_bytes = 0
        limits.require_size(size_of(source), limits.PACKAGE_BYTES, "the file")
        with open_source(source) as file:
            if file.read(4) == _COMPOUND_FILE:
                raise JiaoduiError("has a password or is in Office's old format; save an unprotected copy")
        with self._zip() as archive:
            self._sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
        if len(self._sizes) > limits.PACKAGE_ENTRIES:
            raise JiaoduiError(f"has more parts than the limit of {limits.PACKAGE_ENTRIES:,}")
        # zipfile never yields more than an entry declares, so the declared sizes can be trusted.
        limits.require_size(sum(self._sizes.values()), limits.UNPACKED_BYTES, "its unpacked size")

    @contextmanager
    def _zip(self) -> Iterator[zipfile.ZipFile]:
        try:
            with open_source(self._source) as file, zipfile.ZipFile(file) as archive:
                yield archive
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
            raise JiaoduiError(f"damaged, or not an Office file ({error})") from None

    def __contains__(self, part: str) -> bool:
        return part in self._sizes or part in self._trees

    def xml(self, part: str) -> Element:
        if part not in self._trees:
            if part not in self._sizes:
                raise JiaoduiError(f"damaged, or not an Office file (it has no {part})")
            self._xml_bytes += self._sizes[part]
            limits.require_size(self._xml_bytes, limits.UNPACKED_XML_BYTES, "its unpacked text")
            with self._zip() as archive:
                self._trees[part] = _parse(archive.read(part), part)
        return self._trees[part]

    def relations(self, part: str) -> list[Relation]:
        """The parts that `part` refers to; the empty name is the package itself."""
        if _relations_part(part) not in self:
            return []
        return [
            Relation(
                link.get("Id", ""),
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join("/", posixpath.dirname(part), unquote(link.get("Target", ""))))[1:],
            )
            for link in self.xml(_relations_part(part))
            if link.get("TargetMode") != "External"
        ]

    def related(self, part: str, *kinds: str) -> list[str]:
        return list(dict.fromkeys(link.part for link in self.relations(part) if link.kind in kinds))

    def main_part(self, root: str, program: str) -> str:
        for part in self.related("", "officeDocument"):
            if self.xml(part).tag == root:
                return part
        raise JiaoduiError(f"not an ordinary {program} file; if it is Strict Open XML, save it as the usual kind")

    def mark_changed(self, part: str) -> None:
        self._changed.add(part)

    def add_part(self, part: str, root: Element, content_type: str, parent: str, kind: str) -> None:
        self._trees[part] = root
        links_part = _relations_part(parent)
        if links_part not in self:
            namespace = f"{_PACKAGE}/relationships"
            self._trees[links_part] = etree.fromstring(f'<Relationships xmlns="{namespace}"/>')
        links = self.xml(links_part)
        taken = {link.get("Id") for link in links}
        free = next(f"rId{n}" for n in range(1, len(taken) + 2) if f"rId{n}" not in taken)
        target = posixpath.relpath(part, posixpath.dirname(parent))
        etree.SubElement(
            links, f"{{{_PACKAGE}/relationships}}Relationship", Id=free, Type=f"{RELATIONS}/{kind}", Target=target
        )
        types = self.xml("[Content_Types].xml")
        etree.SubElement(types, f"{{{_PACKAGE}/content-types}}Override", PartName=f"/{part}", ContentType=content_type)
        self._changed |= {part, links_part, "[Content_Types].xml"}

    def write(self, output: BinaryIO) -> None:
        if not self._changed:
            with open_source(self._source) as file:
                shutil.copyfileobj(file, output)
            return
        # zipfile goes back to fill in its headers, which an output opened for appending would not allow.
        packed = io.BytesIO()
        with self._zip() as old, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
            for entry in old.infolist():
                content = self._serialised(entry.filename) if entry.filename in self._changed else old.read(entry)
                new.writestr(copy.copy(entry), content)
            for part in sorted(self._changed - self._sizes.keys()):
                new.writestr(part, self._serialised(part))
        output.write(packed.getbuffer())

    def _serialised(self, part: str) -> bytes:
        tree = self._trees[part].getroottree()
        return etree.tostring(tree, xml_declaration=True, encoding="UTF-8", standalone=True)


def _parse(content: bytes, part: str) -> Element:
    try:
        root = etree.fromstring(content, etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        # The parser gives up a little past our own limit.
        limits.require_depth(limits.NESTING + ("depth" in str(error)))
        raise JiaoduiError(f"damaged: {part} is not XML ({error})") from None
    if root.getroottree().docinfo.internalDTD is not None:
        raise JiaoduiError(f"{part} declares a document type, which Office files never do")
    return root
