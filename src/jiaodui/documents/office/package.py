"""The zip of XML parts that Word and Excel files are."""

import copy
import io
import posixpath
import shutil
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, BinaryIO, NamedTuple
from urllib.parse import unquote

from lxml import etree

from jiaodui.documents import limits
from jiaodui.documents.archives import Archive
from jiaodui.documents.document import Source, open_source
from jiaodui.documents.office.strict import STRICT, Namespaces
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr

Element = etree._Element
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_STRICT_RELATIONS = f"{STRICT.decode()}officeDocument/relationships"
_PLACEHOLDER = "jiaodui-streamed"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


class Relation(NamedTuple):
    id: str
    kind: str
    part: str


def _relations_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _resolved(part: str, target: str) -> str:
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(part), unquote(target)))[1:]


def _damaged(reason: str) -> JiaoduiError:
    return JiaoduiError(
        tr(
            "damaged, or not an Office file ({reason}); get another copy, or open it in Office and save it anew",
            reason=reason,
        )
    )


class _Metered:
    """Counts a streamed part's bytes since the last element that was forgotten, since those are held as a tree."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.held = file, 0

    def read(self, size: int = 1 << 15, /) -> bytes:
        self.held += size
        limits.require_size(self.held, limits.UNPACKED_XML_BYTES, tr("its unpacked text"))
        return self._file.read(size)


class Package:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._trees: dict[str, Element] = {}
        self._changed: set[str] = set()
        self._rewritten: dict[str, list[bytes]] = {}
        self._namespaces = Namespaces()
        self._xml_bytes = 0
        with open_source(source) as file:
            if file.read(4) == _COMPOUND_FILE:
                raise JiaoduiError(tr("has a password or is in Office's old format; save an unprotected copy"))
        self._archive = Archive(source, _damaged)
        self._sizes = self._archive.sizes
        self._names = {unquote(name).lower(): name for name in self._sizes}

    def _stored_name(self, part: str) -> str:
        """Letter case means nothing in a part's name."""
        return part if part in self._sizes else self._names.get(part.lower(), part)

    def __contains__(self, part: str) -> bool:
        return self._stored_name(part) in self._sizes or part in self._trees

    def _size(self, part: str) -> int:
        if part not in self._sizes:
            raise _damaged(tr("it has no {part}", part=part))
        return self._sizes[part]

    def xml(self, part: str) -> Element:
        part = self._stored_name(part)
        if part not in self._trees:
            self._xml_bytes += self._size(part)
            limits.require_size(self._xml_bytes, limits.UNPACKED_XML_BYTES, tr("its unpacked text"))
            content = self._namespaces.as_usual(self._archive.read(part))
            with _parsing(part):
                root = etree.fromstring(content, etree.XMLParser(resolve_entities=False, no_network=True))
            _require_no_doctype(root, part)
            self._trees[part] = root
        return self._trees[part]

    def stream(self, part: str, tag: str) -> Iterator[Element]:
        """A long part's run of like elements, each forgotten when the next is read. Namespaces are as stored."""
        previous = None
        for element in self._elements(part, tag):
            if previous is not None:
                previous.clear()
                next(previous.iterancestors()).remove(previous)
            yield (previous := element)

    def _elements(self, part: str, tag: str) -> Iterator[Element]:
        self._size(part)
        holder = None
        with self._archive.opened() as archive, archive.open(part) as file, _parsing(part):
            metered = _Metered(file)
            for _, element in etree.iterparse(metered, tag=tag, resolve_entities=False, no_network=True):
                if holder is None:
                    _require_no_doctype(element, part)
                    holder = element.getparent()
                if holder is not None and element.getparent() is holder:
                    metered.held = 0
                    yield element

    def rewrite(self, part: str, tag: str, change: Callable[[Element], list[Element]]) -> None:
        """Replaces each element that `stream` gives by what `change` makes of it."""
        content, last, inherited = io.BytesIO(), None, None
        for last in self.stream(part, tag):
            inherited = inherited or _declarations(next(last.iterancestors()))
            for element in change(last):
                content.write(_without_declarations(element, inherited))
        if last is not None:
            holder = next(last.iterancestors())
            holder.replace(last, etree.Comment(_PLACEHOLDER))
            before, _, after = _serialised(holder).partition(f"<!--{_PLACEHOLDER}-->".encode())
            self._rewritten[part] = [before, content.getvalue(), after]
            self._changed.add(part)

    def relations(self, part: str) -> list[Relation]:
        """The parts that `part` refers to; the empty name is the package itself."""
        if _relations_part(part) not in self:
            return []
        return [
            Relation(
                link.get("Id", ""),
                link.get("Type", "").rpartition("/")[2],
                self._stored_name(_resolved(part, link.get("Target", ""))),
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
        raise JiaoduiError(tr("not an ordinary {program} file; open it in {program} and save it anew", program=program))

    def mark_changed(self, part: str) -> None:
        self._changed.add(self._stored_name(part))

    def add_part(self, part: str, root: Element, content_type: str, parent: str, kind: str) -> None:
        self._trees[part] = root
        links_part, types_part = map(self._stored_name, (_relations_part(parent), "[Content_Types].xml"))
        if links_part not in self:
            namespace = f"{_PACKAGE}/relationships"
            self._trees[links_part] = etree.fromstring(f'<Relationships xmlns="{namespace}"/>')
        links = self.xml(links_part)
        taken = {link.get("Id") for link in links}
        free = next(f"rId{n}" for n in range(1, len(taken) + 2) if f"rId{n}" not in taken)
        target = posixpath.relpath(part, posixpath.dirname(parent))
        is_strict = any(link.get("Type", "").startswith(_STRICT_RELATIONS) for link in self.xml(_relations_part("")))
        kind = f"{_STRICT_RELATIONS if is_strict else RELATIONS}/{kind}"
        etree.SubElement(links, f"{{{_PACKAGE}/relationships}}Relationship", Id=free, Type=kind, Target=target)
        types = self.xml(types_part)
        etree.SubElement(types, f"{{{_PACKAGE}/content-types}}Override", PartName=f"/{part}", ContentType=content_type)
        self._changed |= {part, links_part, types_part}

    def write(self, output: BinaryIO) -> None:
        if not self._changed:
            with open_source(self._source) as file:
                shutil.copyfileobj(file, output)
            return
        # zipfile goes back to fill in its headers, which an output opened for appending would not allow.
        packed = io.BytesIO()
        with self._archive.opened() as old, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
            for entry in old.infolist():
                with new.open(copy.copy(entry), "w") as file:
                    if entry.filename in self._changed:
                        file.writelines(self._content(entry.filename))
                    else:
                        with old.open(entry) as unchanged:
                            shutil.copyfileobj(unchanged, file)
            for part in sorted(self._changed - self._sizes.keys()):
                new.writestr(part, b"".join(self._content(part)))
        output.write(packed.getbuffer())

    def _content(self, part: str) -> list[bytes]:
        return self._rewritten.get(part) or [self._namespaces.as_stored(_serialised(self._trees[part]))]


def _serialised(element: Element) -> bytes:
    return etree.tostring(element.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True)


def _declarations(element: Element) -> list[bytes]:
    return [f' xmlns{f":{prefix}" if prefix else ""}="{name}"'.encode() for prefix, name in element.nsmap.items()]


def _without_declarations(element: Element, inherited: list[bytes]) -> bytes:
    """Written alone, an element would declare again every namespace of its part."""
    tag, close, rest = etree.tostring(element, encoding="UTF-8", xml_declaration=False, with_tail=False).partition(b">")
    for declaration in inherited:
        tag = tag.replace(declaration, b"", 1)
    return tag + close + rest


@contextmanager
def _parsing(part: str) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        # The parser gives up a little past our own limit.
        limits.require_depth(limits.NESTING + ("depth" in str(error)))
        raise _damaged(tr("{part} is not XML at line {line}", part=part, line=error.lineno)) from None


def _require_no_doctype(element: Element, part: str) -> None:
    if element.getroottree().docinfo.internalDTD is not None:
        raise JiaoduiError(tr("{part} declares a document type, which Office files never do", part=part))
