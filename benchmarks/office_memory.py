"""Peak memory and time of `fix` on large Office files, without the model. Linux only.

python benchmarks/office_memory.py [CELLS] [PARAGRAPHS]
"""

import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

SCHEMAS = "http://schemas.openxmlformats.org"
KINDS = f"{SCHEMAS}/officeDocument/2006/relationships"


def sentence(number: int) -> str:
    return f"第{number}号客户说今天天气很好，身体{'健' if number % 100 else '建'}康。"


def links(**targets: str) -> str:
    each = "".join(f'<Relationship Id="{k}" Type="{KINDS}/{k}" Target="{target}"/>' for k, target in targets.items())
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{each}</Relationships>'


def workbook(cells: int) -> dict[str, str]:
    """Ten columns, and no two cells alike."""
    main = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
    rows = (
        "".join(f'<c r="{column}{row + 1}" t="s"><v>{10 * row + n}</v></c>' for n, column in enumerate("ABCDEFGHIJ"))
        for row in range(cells // 10)
    )
    sheets = '<sheets><sheet name="a" r:id="worksheet"/></sheets>'
    return {
        "_rels/.rels": links(officeDocument="book.xml"),
        "_rels/book.xml.rels": links(worksheet="sheet.xml", sharedStrings="strings.xml"),
        "book.xml": f'<workbook {main} xmlns:r="{KINDS}">{sheets}</workbook>',
        "sheet.xml": f"<worksheet {main}><sheetData><row>{'</row><row>'.join(rows)}</row></sheetData></worksheet>",
        "strings.xml": f"<sst {main}>{''.join(f'<si><t>{sentence(n)}</t></si>' for n in range(cells))}</sst>",
    }


def document(paragraphs: int) -> dict[str, str]:
    """Five formatted runs to a paragraph."""
    formatting = '<w:rPr><w:rFonts w:hint="eastAsia"/><w:sz w:val="32"/></w:rPr>'
    runs = [f"<w:r>{formatting}<w:t>{sentence(n)}</w:t></w:r>" for n in range(5 * paragraphs)]
    body = "".join(f"<w:p>{''.join(runs[n : n + 5])}</w:p>" for n in range(0, len(runs), 5))
    main = f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main"'
    return {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types"/>',
        "_rels/.rels": links(officeDocument="word/document.xml"),
        "word/document.xml": f"<w:document {main}><w:body>{body}</w:body></w:document>",
    }


def measure(name: str, parts: dict[str, str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(Path(folder, name), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for part, content in parts.items():
                archive.writestr(part, content)
            megabytes = sum(entry.file_size for entry in archive.infolist()) / (1 << 20)
        Path(folder, "jiaodui.glossary").write_text("建康 健康", encoding="utf-8")
        child = subprocess.Popen([sys.executable, "-m", "jiaodui", "fix", name, "--checks", ""], cwd=folder)
        used = os.wait4(child.pid, 0)[2]
    print(f"{name}: {megabytes:.0f} MB of XML, {used.ru_maxrss >> 10} MB, {used.ru_utime + used.ru_stime:.0f} s of CPU")


if __name__ == "__main__":
    cells, paragraphs = [*map(int, sys.argv[1:]), *(400_000, 10_000)[len(sys.argv) - 1 :]]
    measure("a.docx", document(paragraphs))
    measure("a.xlsx", workbook(cells))
