"""Which format a file is in. A format's library is imported only when one of its files is opened."""

from functools import partial
from pathlib import Path

from jiaodui.documents.document import Document, ReadOptions, Source, open_source
from jiaodui.documents.limits import STREAMED_BYTES, WHOLE_TEXT_BYTES
from jiaodui.documents.textfile import TextFile
from jiaodui.errors import JiaoduiError

FORMATS = {
    "txt": "plain", "text": "plain", "md": "markdown", "markdown": "markdown", "html": "html", "htm": "html",
    "xhtml": "html", "docx": "word", "xlsx": "excel", "srt": "subtitles", "vtt": "subtitles", "ass": "subtitles",
    "ssa": "subtitles", "csv": "csv", "tsv": "tsv", "jsonl": "jsonl", "ndjson": "jsonl",
}  # fmt: skip
_FURTHER = {
    "mdx": "mdx", "rst": "rst", "tex": "latex", "typ": "typst", "ipynb": "notebook", "po": "gettext",
    "pptx": "powerpoint", "epub": "epub", "pdf": "pdf",
}  # fmt: skip
_DATA = {"json": "json", "jsonc": "json", "yaml": "yaml", "yml": "yaml"}
_SOURCE_CODE = {
    "py": "python", "pyi": "python", "js": "javascript", "jsx": "javascript", "mjs": "javascript", "cjs": "javascript",
    "ts": "typescript", "mts": "typescript", "cts": "typescript", "tsx": "tsx", "go": "go", "java": "java", "c": "c",
    "h": "cpp", "cc": "cpp", "cpp": "cpp", "cxx": "cpp", "hh": "cpp", "hpp": "cpp", "hxx": "cpp", "rs": "rust",
}  # fmt: skip

ON_REQUEST = {*_DATA, *_SOURCE_CODE}
"""Programs depend on these files, so a folder yields them only when a setting or a flag asks."""
BEST_EFFORT = {*_FURTHER}
"""In a folder, such a file that cannot be read is named and passed over, and the run does not fail."""
COPY_ONLY = {"pdf"}
"""These cannot be corrected; `fix` writes a copy with the findings marked."""
# Documents that we do not read, with what to save them as.
UNREAD = {
    "pdf": ".docx or .txt", "doc": ".docx", "wps": ".docx", "rtf": ".docx", "odt": ".docx", "pages": ".docx",
    "xls": ".xlsx", "et": ".xlsx", "ods": ".xlsx", "ppt": ".txt", "pptx": ".txt", "epub": ".html",
}  # fmt: skip


def extension_of(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def _format_of(source: Source, extension: str) -> str:
    with open_source(source) as file:
        extension = "pdf" if file.read(5) == b"%PDF-" else extension
    if extension in UNREAD:
        raise JiaoduiError(f"jiaodui does not read .{extension} files; save it as {UNREAD[extension]}")
    if extension and extension not in FORMATS:
        raise JiaoduiError(f"jiaodui does not read .{extension} files; if it is plain text, add --type txt")
    return FORMATS.get(extension, "plain")


def open_document(source: Source, extension: str, options: ReadOptions) -> Document:
    match _format_of(source, extension):
        case "word":
            from jiaodui.documents.office.word import WordFile

            return WordFile(source, options)
        case "excel":
            from jiaodui.documents.office.excel import ExcelFile

            return ExcelFile(source, options)
        case "markdown":
            from jiaodui.documents.markdown import read_markdown

            return TextFile(read_markdown, WHOLE_TEXT_BYTES, source, options)
        case "html":
            from jiaodui.documents.html import read_html

            return TextFile(read_html, WHOLE_TEXT_BYTES, source, options)
        case "subtitles":
            from jiaodui.documents.subtitles import read_subtitles

            return TextFile(read_subtitles, WHOLE_TEXT_BYTES, source, options)
        case "csv" | "tsv" as name:
            from jiaodui.documents.delimited import read_delimited

            return TextFile(partial(read_delimited, "," if name == "csv" else "\t"), STREAMED_BYTES, source, options)
        case "jsonl":
            from jiaodui.documents.jsonlines import read_json_lines

            return TextFile(read_json_lines, STREAMED_BYTES, source, options)
        case _:
            from jiaodui.documents.plain import read_plain

            return TextFile(read_plain, STREAMED_BYTES, source, options)
