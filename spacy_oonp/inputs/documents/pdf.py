"""The text of a PDF, with its line breaks, and where in it each page lies."""

import unicodedata
import warnings
from pathlib import Path
from typing import Any

from ...errors import LimitError, OonpWarning, RecordError
from ...extras import import_extra
from ..limits import MAX_DOCUMENT, MAX_PAGES, MAX_PDF, check_size, reading_as

# Fonts give ligatures such as "fi" as one character, and some Chinese characters as the radicals that look the same.
# No model or search would know those.
_LOOKALIKES = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in (*range(0xFB00, 0xFB07), *range(0x2E80, 0x2FD6))},
    # NFKC leaves these radicals as they are.
    **str.maketrans(
        "⺎⺒⺓⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻲",
        "兀巳幺民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙亀",
    ),
}


def read_pdf(path: Path) -> tuple[str, list[dict[str, int]]]:
    """The text, and the `number` (from 1), `start` and `end` of each page that has any."""
    pypdf = import_extra("pypdf", extra="pdf")
    check_size(path, path.stat().st_size, MAX_PDF)
    with reading_as("a PDF", path), path.open("rb") as file:
        texts, pages, unread = [], [], []
        start = 0
        for number, page in enumerate(_pages(pypdf.PdfReader(file), path), 1):
            if text := page.extract_text().translate(_LOOKALIKES).strip():
                texts.append(text)
                pages.append({"number": number, "start": start, "end": start + len(text)})
                start += len(text) + 1
                check_size(path, start, MAX_DOCUMENT)
            elif _shows_something(page):
                unread.append(str(number))
    if not texts:
        raise RecordError(f"{path}: this PDF has no text, so it is probably scanned. Add text with an OCR program.")
    if unread:
        message = f"{path}: no text was found on page {', '.join(unread)}. If scanned, add text with an OCR program."
        warnings.warn(message, OonpWarning, stacklevel=1)
    return "\n".join(texts), pages


def _pages(reader: Any, path: Path) -> Any:
    # A file that only restricts printing or editing opens with the empty password, as it does in any viewer.
    if reader.is_encrypted and not reader.decrypt(""):
        raise RecordError(f"{path}: this PDF is locked with a password. Save a copy without one.")
    if len(reader.pages) > MAX_PAGES:
        raise LimitError(f"{path}: it has more than the limit of {MAX_PAGES:,} pages. Split it into smaller files.")
    return reader.pages


def _shows_something(page: Any) -> bool:
    """Whether a page has pictures or drawings. Even a blank one may have a few bytes that set up the pen."""
    content = page.get_contents()
    return content is not None and (b" Do" in (data := content.get_data()) or len(data) > 100)
