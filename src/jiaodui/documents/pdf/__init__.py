"""PDF: proofs, which are marked and never corrected."""

from jiaodui.documents.pdf.file import PdfFile

__all__ = ["PdfFile"]
