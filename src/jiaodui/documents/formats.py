"""Which format a file is in. A format's library is imported only when one of its files is opened."""

import re
from functools import partial
from pathlib import Path

from jiaodui.documents.document import Document, ReadOptions, Source, open_source, size_of
from jiaodui.documents.limits import NOTEBOOK_BYTES, STREAMED_BYTES, WHOLE_TEXT_BYTES
from jiaodui.documents.textfile import Reader, TextFile
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr

_DOCUMENTS = {
    "txt": "plain", "text": "plain", "md": "markdown", "markdown": "markdown", "html": "html", "htm": "html",
    "xhtml": "html", "docx": "word", "xlsx": "excel", "srt": "subtitles", "vtt": "subtitles", "ass": "subtitles",
    "ssa": "subtitles", "csv": "csv", "tsv": "tsv", "jsonl": "jsonl", "ndjson": "jsonl", "mdx": "mdx", "rst": "rst",
    "tex": "latex", "typ": "typst", "ipynb": "notebook", "po": "gettext", "pptx": "powerpoint", "epub": "epub",
    "pdf": "pdf", "qmd": "pandoc", "rmd": "pandoc",
}  # fmt: skip
_DATA = {"json": "json", "jsonc": "json", "yaml": "yaml", "yml": "yaml"}
_SOURCE_CODE = {
    "py": "python", "pyi": "python", "js": "javascript", "jsx": "javascript", "mjs": "javascript", "cjs": "javascript",
    "ts": "typescript", "mts": "typescript", "cts": "typescript", "tsx": "tsx", "go": "go", "java": "java", "c": "c",
    "h": "cpp", "cc": "cpp", "cpp": "cpp", "cxx": "cpp", "hh": "cpp", "hpp": "cpp", "hxx": "cpp", "rs": "rust",
    "vue": "vue", "cmake": "script", "conf": "script",
}  # fmt: skip

FORMATS = _DOCUMENTS | _DATA | _SOURCE_CODE
ON_REQUEST = {*_DATA, *_SOURCE_CODE}
"""Programs depend on these files, so a folder yields them only when a setting or a flag asks."""
COPY_ONLY = {"pdf"}
"""These cannot be corrected; `fix` writes a copy with the findings marked."""
UNREAD = {
    "doc": ".docx", "wps": ".docx", "rtf": ".docx", "odt": ".docx", "pages": ".docx", "xls": ".xlsx", "et": ".xlsx",
    "ods": ".xlsx", "ppt": ".pptx", "dps": ".pptx", "odp": ".pptx",
}  # fmt: skip
"""Documents that we do not read, with what to save them as."""
_READ_BY_PROGRAMS = re.compile(
    r"(?:cmakelists|cmakecache|conanfile|compile_flags|robots|vocab|merges|tokens|user_?dict|stop_?words"
    r"|(?:[a-z0-9]+[-_.])*(?:requirements|constraints)(?:[-_.][a-z0-9]+)*)\.txt"
    r"|(?:gnu)?makefile|(?:docker|container|proc|pip|gem|rake|just|vagrant|caddy)file|codeowners|\.[a-z]+ignore|\.env"
)
_NEVER_EMPTY = {"word", "excel", "powerpoint", "epub", "pdf", "notebook"}


def extension_of(path: Path) -> str:
    """A program's file that is named like plain text, as CMakeLists.txt is, counts as a .conf."""
    return "conf" if _READ_BY_PROGRAMS.fullmatch(path.name.lower()) else path.suffix.lower().removeprefix(".")


def _format_of(source: Source, extension: str) -> str:
    with open_source(source) as file:
        extension = "pdf" if file.read(5) == b"%PDF-" else extension
    if extension in UNREAD:
        raise JiaoduiError(
            tr("jiaodui does not read .{ending} files; save it as {other}", ending=extension, other=UNREAD[extension])
        )
    if extension and extension not in FORMATS:
        raise JiaoduiError(
            tr("jiaodui does not read .{ending} files", ending=extension),
            hint=tr("jiaodui check --type txt reports on it as plain text, code and markup included"),
        )
    name = FORMATS.get(extension, "plain")
    if name in _NEVER_EMPTY and not size_of(source):
        raise JiaoduiError(tr("the file is empty (0 bytes); get another copy, or save it again"))
    return name


def _reader(name: str) -> tuple[Reader, int]:
    """With the size of the largest file that it takes."""
    match name:
        case "markdown" | "mdx" | "pandoc":
            from jiaodui.documents.markdown import read_markdown

            return partial(read_markdown, name), WHOLE_TEXT_BYTES
        case "html":
            from jiaodui.documents.html import read_html

            return read_html, WHOLE_TEXT_BYTES
        case "vue":
            from jiaodui.documents.vue import read_vue

            return read_vue, WHOLE_TEXT_BYTES
        case "subtitles":
            from jiaodui.documents.subtitles import read_subtitles

            return read_subtitles, WHOLE_TEXT_BYTES
        case "rst":
            from jiaodui.documents.rst import read_rst

            return read_rst, WHOLE_TEXT_BYTES
        case "latex":
            from jiaodui.documents.latex import read_latex

            return read_latex, WHOLE_TEXT_BYTES
        case "typst":
            from jiaodui.documents.typst import read_typst

            return read_typst, WHOLE_TEXT_BYTES
        case "gettext":
            from jiaodui.documents.gettext import read_gettext

            return read_gettext, WHOLE_TEXT_BYTES
        case "json":
            from jiaodui.documents.json import read_json

            return read_json, WHOLE_TEXT_BYTES
        case "yaml":
            from jiaodui.documents.yaml import read_yaml

            return read_yaml, WHOLE_TEXT_BYTES
        case "notebook":
            from jiaodui.documents.notebook import read_notebook

            return read_notebook, NOTEBOOK_BYTES
        case "csv" | "tsv":
            from jiaodui.documents.delimited import read_delimited

            return partial(read_delimited, "," if name == "csv" else "\t"), STREAMED_BYTES
        case "jsonl":
            from jiaodui.documents.jsonlines import read_json_lines

            return read_json_lines, STREAMED_BYTES
        case "plain":
            from jiaodui.documents.plain import read_plain

            return read_plain, STREAMED_BYTES
        case _:
            from jiaodui.documents.source import read_source

            return partial(read_source, name), WHOLE_TEXT_BYTES


def open_document(source: Source, extension: str, options: ReadOptions) -> Document:
    match _format_of(source, extension):
        case "word":
            from jiaodui.documents.office.word import WordFile

            return WordFile(source, options)
        case "excel":
            from jiaodui.documents.office.excel import ExcelFile

            return ExcelFile(source, options)
        case "powerpoint":
            from jiaodui.documents.office.powerpoint import PowerPointFile

            return PowerPointFile(source, options)
        case "epub":
            from jiaodui.documents.epub import EpubFile

            return EpubFile(source, options)
        case "pdf":
            from jiaodui.documents.pdf import PdfFile

            return PdfFile(source, options)
        case name:
            return TextFile(*_reader(name), source, options)
