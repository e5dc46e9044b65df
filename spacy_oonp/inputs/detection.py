"""Tell a file's format. A format that we cannot read is refused by name, so that it is never taken for prose."""

import re
import zipfile
from pathlib import Path

from ..errors import OonpError, RecordError
from ..text.files import open_text
from ..text.keys import name_key
from ..validation import find_name, unknown

SUFFIXES = {
    "text": (".txt", ".md"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "xlsx": (".xlsx", ".xlsm"),
    "parquet": (".parquet",),
    "pdf": (".pdf",),
    "docx": (".docx",),
    "html": (".html", ".htm", ".xhtml"),
    "spacy": (".spacy",),
}
TABLE_FORMATS = ("csv", "tsv", "xlsx", "parquet")
_BY_SUFFIX = {suffix: format for format, suffixes in SUFFIXES.items() for suffix in suffixes}

_UNREAD_SUFFIXES = {
    ".doc .rtf .odt .pages .wpd .epub .ppt .pptx .odp": "Save it as .docx or PDF",
    ".xls .xlsb .ods .numbers .feather .arrow .avro .db .sqlite": "Save it as .xlsx or CSV",
    ".zip .gz .tgz .bz2 .xz .zst .7z .rar .tar": "Unpack it first",
    ".png .jpg .jpeg .gif .tif .tiff .bmp .webp .heic": "Turn the picture into text with an OCR program",
    ".xml .eml .msg .mbox .mht .mhtml .ipynb": "Save its text as .txt, or pass --from text to read it as it stands",
}
_REMEDIES = {suffix: remedy for suffixes, remedy in _UNREAD_SUFFIXES.items() for suffix in suffixes.split()}
_UNREAD_SIGNATURES = {
    b"\xd0\xcf\x11\xe0": "an old Office file, or one locked by a password. Save it as .docx or .xlsx, with no password",
    b"{\\rtf": "RTF, which is not read. Save it as .docx or PDF",
    b"\x1f\x8b": "a gzip archive. Unpack it first",
    b"\x89PNG": "a PNG picture. Turn it into text with an OCR program",
    b"\xff\xd8\xff": "a JPEG picture. Turn it into text with an OCR program",
}
_HTML = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html)\b", re.I | re.S)


def format_name(written: str) -> str:
    """The format that an option names, by its own name or by one of its suffixes."""
    name = find_name(written, SUFFIXES) or _BY_SUFFIX.get("." + written.lower().lstrip("."))
    if name is None:
        raise OonpError(unknown("format", written, SUFFIXES))
    return name


def has_known_suffix(path: Path) -> bool:
    return path.suffix.lower() in _BY_SUFFIX


def detect_format(path: Path) -> str:
    """A binary file's first bytes decide, since downloads are often misnamed. Otherwise the suffix does."""
    suffix = path.suffix.lower()
    if suffix in _REMEDIES:
        raise RecordError(f"{path}: {suffix} files are not read. {_REMEDIES[suffix]}.")
    if not path.is_file():  # a pipe cannot be read twice
        return _BY_SUFFIX.get(suffix, "text")
    with path.open("rb") as file:
        head = file.read(1024)
    for signature, what in _UNREAD_SIGNATURES.items():
        if head.startswith(signature):
            raise RecordError(f"{path}: this is {what}.")
    if head.startswith(b"%PDF-"):
        return "pdf"
    if head.startswith(b"PAR1\x15"):
        return "parquet"
    if head.startswith(b"PK\x03\x04"):
        return _zipped_format(path)
    return _BY_SUFFIX.get(suffix) or ("html" if _HTML.match(head) else "text")


def starts_like_a_table(path: Path, text_column: str, encoding: str | None) -> bool:
    """Whether one of a text file's first lines could be a header that names a column of texts or ids."""
    return any({name_key(text_column), "id"} & _column_names(line) for line in _first_lines(path, encoding))


def starts_with_a_header(path: Path, text_column: str, encoding: str | None) -> bool:
    """Whether a text file's very first line is surely a header that names the column of texts."""
    line = next(filter(str.strip, _first_lines(path, encoding)), "")
    names = _column_names(line)
    # A title such as "Audio, text, video" has spaces after its commas.
    return name_key(text_column) in names and ("id" in names or not re.search("[,;|] ", line))


def _first_lines(path: Path, encoding: str | None) -> list[str]:
    if not path.is_file():  # a pipe cannot be read twice
        return []
    with open_text(path, encoding) as file:
        return file.read(4096).splitlines()[:10]


def _column_names(line: str) -> set[str]:
    """The keys of the names in a line, or none if the line is prose or a part of a Markdown table."""
    names = [name_key(cell.strip('" ')) for cell in re.split("[,;\t|]", line[:1000])]
    # A sentence can hold ", text," too, but its other parts are longer than the names of columns.
    are_short = all(len(name.split()) <= 3 and not name.endswith(".") for name in names)
    return set(names) if sum(map(bool, names)) > 1 and are_short and not line.startswith("|") else set()


def _zipped_format(path: Path) -> str:
    try:
        with zipfile.ZipFile(path) as archive:
            folders = {name.partition("/")[0] for name in archive.namelist()}
    except zipfile.BadZipFile:
        raise RecordError(f"{path}: the file is damaged or cut short. Copy or save it again.") from None
    for folder, format in (("word", "docx"), ("xl", "xlsx")):
        if folder in folders:
            return format
    raise RecordError(f"{path}: this is a zip archive, and neither .docx nor .xlsx. Unpack it, or save it as either.")
