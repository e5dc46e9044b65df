"""Walk a Word file's elements, and collect the text that Word would show."""

import email
import email.policy
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree.ElementTree import Element

from ..html import read_markup
from ..html.text import visible_text
from ..marks import lowered, note_mark, raised
from ..numerals import numeral
from ..plain import read_plain
from .equations import equation_text
from .numbering import Numbering
from .package import Package, is_on, setting
from .styles import Styles
from .symbols import UNKNOWN, as_drawn

_CHARACTERS = {"br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-", "softHyphen": "\xad"}
_NOT_SHOWN = ("del", "moveFrom", "rt")  # tracked deletions, and guides to pronunciation
_NOTE_STYLES = {"footnote": "decimal", "endnote": "lowerRoman"}
_DRAWINGS = {"chart": "charts", "relIds": "diagrams", "OLEObject": "embedded files", "blip": "pictures"}
_DRAWINGS |= {"imagedata": "pictures", "contentPart": "handwriting"}


class Document:
    """An element that has no rule here gives the text of its children, so that no wrapper hides any."""

    def __init__(self, package: Package, unread: Counter[str]) -> None:
        self._package, self._unread = package, unread
        self._styles = Styles(package.part("styles"))
        self._numbering = Numbering(package.part("numbering"), self._styles, unread)
        self._note_labels: dict[str, dict[str, str]] = {kind: {} for kind in _NOTE_STYLES}
        self._note_counts: Counter[str] = Counter()
        self._paragraph_style = ""
        self._text_boxes: list[Element] = []  # those of the current paragraph
        self._fields: list[bool] = []  # for each open field, whether its instruction is still going on

    def text(self) -> str:
        """The text still needs `tidy`."""
        lines = [self._text_of(self._package.xml(self._package.main))]
        for kind, labels in self._note_labels.items():
            notes = {note.get("id"): note for note in self._package.part(f"{kind}s")}
            for id, label in list(labels.items()):
                if id in notes:
                    note = self._children(notes[id]).lstrip()
                    lines.append(f"{label}. {note}" if label else note)
        return "\n".join(lines)

    def _children(self, element: Element) -> str:
        return "".join(map(self._text_of, element))

    def _text_of(self, element: Element) -> str:
        match element.tag:
            case tag if tag in _NOT_SHOWN or tag.endswith(("Pr", "PrEx")):
                return ""
            case "p":
                return self._paragraph(element)
            case "r" | "m_r":
                return self._run(element)
            case "tr" if element.find("trPr/del") is not None:
                return ""
            case "tc" | "m_oMathPara":
                return f"\n{self._children(element)}\n"
            case "AlternateContent":
                return self._alternative(element)
            case "altChunk":
                return f"\n{self._inserted_file(element)}\n"
            case "drawing" | "pict" | "object":
                return self._drawing(element)
            case "footnoteReference" | "endnoteReference":
                return self._note_reference(element)
            case "subDoc":
                self._unread["linked documents"] += 1
            case tag if tag.startswith("m_"):
                return equation_text(element, self._text_of)
        return _CHARACTERS.get(element.tag) or self._children(element)

    def _paragraph(self, paragraph: Element) -> str:
        self._paragraph_style = style = self._styles.name_of(paragraph)
        # A paragraph whose closing mark is deleted or hidden runs on into the next, and has no number of its own.
        runs_on = self._styles.of_run(paragraph.find("pPr/rPr"), style).has("del", "moveFrom", "vanish")
        label = "" if runs_on else self._numbering.next_label(paragraph)
        text = self._children(paragraph)
        if label and text.strip():
            text = f"{label} {text}"
        boxes, self._text_boxes = self._text_boxes, []
        return text + ("" if runs_on and not boxes else "\n") + "".join(map(self._children, boxes))

    def _run(self, run: Element) -> str:
        formatting = self._styles.of_run(run.find("rPr"), self._paragraph_style)
        is_shown = not formatting.has("vanish", "strike", "dstrike")
        text = ""
        for child in run:
            if child.tag == "fldChar":
                text += self._field_boundary(child)
            elif not is_shown or any(self._fields):
                continue
            elif child.tag in ("t", "m_t"):
                text += self._drawn(child.text or "", formatting.value("rFonts", "ascii"))
            elif child.tag == "sym":
                text += self._drawn(chr(int(child.get("char", "FFFD"), 16)), child.get("font", ""))
            else:
                text += self._text_of(child)
        if not is_shown:
            return ""
        if text.startswith(" ["):  # the mark of a note, which already stands apart
            return text
        alignment = formatting.value("vertAlign")
        return raised(text) if alignment == "superscript" else lowered(text) if alignment == "subscript" else text

    def _drawn(self, text: str, font: str) -> str:
        drawn = as_drawn(text, font)
        self._unread.update(["signs in a symbol font"] * (drawn.count(UNKNOWN) - text.count(UNKNOWN)))
        return drawn

    def _field_boundary(self, boundary: Element) -> str:
        """A field has an instruction and then the result that is shown. A form's field keeps its state at its start."""
        kind = boundary.get("fldCharType")
        if kind == "begin":
            self._fields.append(True)
        elif self._fields:
            self._fields[-1:] = [False] if kind == "separate" else []
        if (box := boundary.find("ffData/checkBox")) is not None:
            state = box.find("checked")
            return "☒" if is_on(box.find("default") if state is None else state) else "☐"
        if choices := boundary.findall("ffData/ddList/listEntry"):
            chosen = setting(boundary, "ffData/ddList/result", setting(boundary, "ffData/ddList/default", "0"))
            return choices[int(chosen)].get("val", "")
        return ""

    def _alternative(self, element: Element) -> str:
        """Word stores newer features twice, in a new form and an old one. Only one of them is shown."""
        with_text = [form for form in element if form.find(".//t") is not None]
        return "".join(map(self._children, (with_text or list(element))[:1]))

    def _drawing(self, drawing: Element) -> str:
        """Its text boxes come after the paragraph, so that they do not cut a sentence."""
        boxes = list(drawing.iter("txbxContent"))
        nested = {inner for box in boxes for inner in box.iterfind(".//txbxContent")}
        self._text_boxes += [box for box in boxes if box not in nested]
        if what := next((what for tag, what in _DRAWINGS.items() if drawing.find(f".//{tag}") is not None), None):
            self._unread[what] += 1
            return " "
        return "".join(f" {art.get('string', '')} " for art in drawing.iter("textpath"))

    def _note_reference(self, reference: Element) -> str:
        kind = reference.tag.removesuffix("Reference")
        labels = self._note_labels[kind]
        has_own_mark = reference.get("customMarkFollows") in ("1", "true", "on")
        if (id := reference.get("id", "")) not in labels:
            if not has_own_mark:
                self._note_counts[kind] += 1
            labels[id] = "" if has_own_mark else numeral(self._note_counts[kind], _NOTE_STYLES[kind])
        return labels[id] and note_mark(labels[id])

    def _inserted_file(self, chunk: Element) -> str:
        """Programs that write reports may insert a whole file, which Word converts when it opens the document."""
        name = self._package.related.get(chunk.get("id", ""), "")
        suffix = Path(name).suffix.lower()
        if self._package.has(name):
            content = self._package.read(name)
            if content.startswith(b"PK\x03\x04"):
                return Document(self._package.inner(content), self._unread).text()
            if suffix in (".mht", ".mhtml"):
                page = email.message_from_bytes(content, policy=email.policy.default).get_body(("html",))
                if page is not None:
                    content, suffix = page.get_payload(decode=True), ".html"  # type: ignore[assignment]
            if suffix in (".txt", ".htm", ".html", ".xhtml"):
                with TemporaryDirectory() as folder:
                    (copy := Path(folder, "inserted")).write_bytes(content)
                    return read_plain(copy, None) if suffix == ".txt" else visible_text(read_markup(copy), self._unread)
        self._unread[f"inserted {suffix or 'linked'} files"] += 1
        return ""
