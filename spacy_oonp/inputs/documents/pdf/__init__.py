"""The text of a PDF, with its line breaks, and where in it each page lies."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from ....errors import LimitError, OonpWarning, RecordError
from ....extras import import_extra
from ...limits import MAX_DOCUMENT, MAX_PAGES, MAX_PDF, check_size, reading_as
from .margins import without_running_lines
from .pages import Page, Trouble, read_page
from .streams import check_streams

_REMEDY = "Add text with an OCR program."


def read_pdf(path: Path) -> tuple[str, list[dict[str, int]]]:
    """The text, and the `number` (from 1), `start` and `end` of each page that has any."""
    check_size(path, path.stat().st_size, MAX_PDF)
    with reading_as("a PDF", path):
        check_streams(path)
        pages = list(_pages(path))
    if not any(page.lines for page in pages):
        is_garbled = any(page.trouble is Trouble.GARBLED for page in pages)
        cause = "its fonts do not say which letters they draw" if is_garbled else "it is probably scanned"
        raise RecordError(f"{path}: this PDF has no text that can be read: {cause}. {_REMEDY}")
    for trouble in Trouble:
        if numbers := [str(number) for number, page in enumerate(pages, 1) if page.trouble is trouble]:
            warnings.warn(f"{path}: {trouble.format(', '.join(numbers))} {_REMEDY}", OonpWarning, stacklevel=1)
    texts, places, start = [], [], 0
    for number, lines in enumerate(without_running_lines([page.lines for page in pages]), 1):
        if text := "\n".join(line.text for line in lines):
            texts.append(text)
            places.append({"number": number, "start": start, "end": start + len(text)})
            start += len(text) + 1
    return "\n".join(texts), places


def _pages(path: Path) -> Iterator[Page]:
    pdfium = import_extra("pypdfium2", extra="pdf")
    try:
        # A file that only restricts printing or editing opens without a password, as it does in any viewer.
        document = pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise RecordError(f"{path}: this PDF is locked with a password. Save a copy without one.") from None
        raise
    with closing(document):
        if len(document) > MAX_PAGES:
            raise LimitError(f"{path}: it has more than the limit of {MAX_PAGES:,} pages. Split it into smaller files.")
        if document.get_formtype() == pdfium.raw.FORMTYPE_XFA_FULL:
            raise RecordError(
                f"{path}: this is an XFA form, which only Adobe Reader draws. Print it to PDF from there."
            )
        document.init_forms()
        size = 0
        for index in range(len(document)):
            page = read_page(document, index, pdfium.raw)
            size += sum(len(line.text) for line in page.lines)
            check_size(path, size, MAX_DOCUMENT)
            yield page
