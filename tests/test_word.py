import io
import zipfile

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from structure import findings_in, rewritten

from jiaodui import Edit, JiaoduiError
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.formats import open_document
from jiaodui.documents.office import revisions

USUAL = "http://schemas.openxmlformats.org/{}/2006/{}"
STRICT = "http://purl.oclc.org/ooxml/{}/{}"
W = {"w": USUAL.format("wordprocessingml", "main")}
TURN = "<w:lastRenderedPageBreak/>"


def word_file(body, names=USUAL, pages=None):
    kinds = names.format("officeDocument", "relationships")
    links = f'<Relationship Id="a" Type="{kinds}/officeDocument" Target="word/document.xml"/>'
    links += f'<Relationship Id="b" Type="{kinds}/extended-properties" Target="app.xml"/>' if pages else ""
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{USUAL.format("package", "content-types")}"/>',
        "_rels/.rels": f'<Relationships xmlns="{USUAL.format("package", "relationships")}">{links}</Relationships>',
        "word/document.xml": f'<w:document xmlns:w="{names.format("wordprocessingml", "main")}"><w:body>{body}</w:body></w:document>',
        "app.xml": f"<Properties><Pages>{pages}</Pages></Properties>",
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def paragraph(text, lead="", properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr><w:r>{lead}<w:t>{text}</w:t></w:r></w:p>"


def part(content, name="document"):
    return zipfile.ZipFile(io.BytesIO(content)).read(f"word/{name}.xml")


def select(content, query, name="document"):
    return etree.fromstring(part(content, name)).xpath(query, namespaces=W)


def commented(content):
    """Each comment, with the text that it is attached to."""
    inside = "//w:t[preceding::w:commentRangeStart[@w:id={0}] and following::w:commentRangeEnd[@w:id={0}]]/text()"
    return {
        "".join(comment.itertext()): "".join(select(content, inside.format(comment.get(f"{{{W['w']}}}id"))))
        for comment in select(content, "//w:comment", "comments")
    }


def test_a_note_becomes_a_comment_once():
    glossary = {"身体建康。": "身体建康。", "建康": "健康"}
    once = rewritten("docx", word_file(paragraph("祝你身体建康。再见")), glossary, tracked=True)
    assert commented(once) == {"身体建康。: 原因": "身体健康。", "建康 → 健康: 原因": "健"}
    noted = rewritten("docx", once, {"再见": "再见"}, tracked=True)
    again = rewritten("docx", noted, {"再见": "再见"}, tracked=True)
    assert (len(select(noted, "//w:commentReference")), part(again)) == (3, part(noted))


def test_a_note_where_word_has_no_comments_is_attached_to_the_body():
    document = docx.Document()
    document.add_paragraph("正文")
    document.sections[0].header.paragraphs[0].text = "页眉"
    document.save(file := io.BytesIO())
    fixed = rewritten("docx", file.getvalue(), {"页眉": "页眉"}, tracked=True)
    assert [comment.text for comment in docx.Document(io.BytesIO(fixed)).comments] == ["(页眉) 页眉: 原因"]
    assert (len(select(fixed, "//w:commentReference")), select(fixed, "//w:commentReference", "header1")) == (1, [])
    box = f"<w:p><w:r><w:pict><w:txbxContent>{paragraph('框里')}</w:txbxContent></w:pict></w:r></w:p>"
    fixed = rewritten("docx", word_file(box), {"框里": "框里"}, tracked=True)
    assert len(select(fixed, "/w:document/w:body/w:p/w:r/w:commentReference")) == 1


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 4), st.sampled_from(["", "甲", "甲乙", None])), max_size=5))
def test_changes_and_notes_in_any_order_can_be_accepted_or_rejected(wanted):
    runs = "<w:r><w:t>一二三</w:t><w:br/><w:t>四五</w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>六七八九</w:t></w:r>"
    document = open_document(word_file(f"<w:p>{runs}</w:p>"), "docx", ReadOptions())
    [whole] = document.parts()
    text, meant, reached, findings = whole.text.strip(), "", 0, []
    for start, length, new in sorted({*wanted}, key=lambda item: item[:2]):
        old = text[start : start + length]
        is_note = new in (None, old)
        if is_note or start >= reached + bool(meant):
            findings.append(whole.finding(Edit(start, start + len(old), old, old if is_note else new, "glossary", 1)))
            if not is_note:
                meant, reached = meant + text[reached:start] + new, start + len(old)
    document.write(output := io.BytesIO(), findings, tracked=True)
    fixed = output.getvalue()
    assert "".join(select(fixed, "//w:t/text()")) == meant + text[reached:]
    assert "".join(select(fixed, "//w:t[not(ancestor::w:ins)]/text() | //w:delText/text()")) == text
    assert "".join(select(fixed, "//w:br/preceding::*[not(ancestor::w:ins)]/text()")) == "一二三"
    assert len(select(fixed, "//w:commentRangeEnd[@w:id = preceding::w:commentRangeStart/@w:id]")) == len(findings)


def test_comments_stop_at_words_limit_and_notes_come_first(monkeypatch):
    monkeypatch.setattr(revisions, "MOST_COMMENTS", 3)
    said, glossary = [], {"建康": "健康", "再见": "再见"}
    fixed = rewritten("docx", word_file(paragraph("建康，" * 4 + "再见")), glossary, tracked=True, warn=said.append)
    assert (len(select(fixed, "//w:comment", "comments")), len(select(fixed, "//w:ins"))) == (3, 4)
    assert ("再见: 原因" in commented(fixed), said) == (
        True,
        ["Word holds at most 3 comments, so 2 findings have none"],
    )


def test_a_strict_file_is_fixed_and_stays_strict():
    usual, strict = (
        rewritten("docx", word_file(paragraph("建康"), n), {"建": "健"}, tracked=True) for n in (USUAL, STRICT)
    )
    assert (
        list(etree.fromstring(part(strict)).itertext()) == list(etree.fromstring(part(usual)).itertext()) == [*"建健康"]
    )
    assert b"schemas.openxmlformats.org" not in part(strict) + part(strict, "comments")
    assert b"purl.oclc.org" in zipfile.ZipFile(io.BytesIO(strict)).read("word/_rels/document.xml.rels")


@pytest.mark.parametrize(("recorded", "pages"), [(None, [1, 2, 3, 4, 4, 4]), (4, [1, 2, 3, 4, 4, 4]), (9, [None] * 6)])
def test_pages_and_headings(recorded, pages):
    cells = f"<w:tc>{paragraph('甲')}{paragraph('建康', TURN)}</w:tc>" * 2
    body = (
        paragraph("建康")
        + paragraph("总则", properties='<w:outlineLvl w:val="0"/>')
        + paragraph("建康", TURN)
        + paragraph("二、要求", f'<w:br w:type="page"/>{TURN}')
        + paragraph("建康")
        + f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>"
        + paragraph("建康")
    )
    findings = findings_in(open_document(word_file(body, pages=recorded), "docx", ReadOptions()), {"建康": "健康"})
    assert [finding.place.page for finding in findings] == pages
    assert [finding.place.heading for finding in findings] == ["", "总则", *["二、要求"] * 4]


def test_a_file_with_bytes_missing_is_damaged(tmp_path):
    whole = word_file(paragraph("建康"))
    for start in range(0, len(whole) - 100, 97):
        (path := tmp_path / "a.docx").write_bytes(content := whole[:start] + whole[start + 100 :])
        for source in (content, path):
            with pytest.raises(JiaoduiError, match=r"damaged.*another copy"):
                rewritten("docx", source, {"建": "健"})
