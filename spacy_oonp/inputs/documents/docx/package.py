"""The parts of a Word file, which is a zip archive of XML files."""

import io
import posixpath
from pathlib import Path
from typing import Self
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from ...limits import MAX_DOCUMENT, check_size


class Package:
    def __init__(self, archive: ZipFile, path: Path, outer: "Package | None" = None) -> None:
        self._archive, self._path = archive, path
        self._outermost: Package = outer._outermost if outer else self
        self._unpacked = 0  # bytes, including those of the Word files inside this one
        self._members = {member.filename.lower(): member for member in archive.infolist()}
        self.main = self._relations("").get("officeDocument", "word/document.xml")
        self.related = self._relations(self.main)

    def read(self, name: str) -> bytes:
        """Python's zipfile unpacks no more than the size that the archive declares."""
        member = self._members[name.lower()]
        self._outermost._unpacked += member.file_size
        check_size(self._path, self._outermost._unpacked, MAX_DOCUMENT)
        return self._archive.read(member)

    def has(self, name: str) -> bool:
        return name.lower() in self._members

    def xml(self, name: str) -> Element:
        """Names lose their namespaces, which differ between versions of Word. Those of equations start with "m_"."""
        root = fromstring(self.read(name))
        for element in root.iter():
            namespace, _, tag = element.tag.rpartition("}")
            element.tag = "m_" + tag if namespace.endswith("/math") else tag
            element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
        return root

    def part(self, kind: str) -> Element:
        """The styles, numbering, footnotes or endnotes. The element is empty if the file has none."""
        name = self.related.get(kind, f"word/{kind}.xml")
        return self.xml(name) if self.has(name) else Element(kind)

    def inner(self, content: bytes) -> Self:
        """A Word file that is inserted in this one."""
        return type(self)(ZipFile(io.BytesIO(content)), self._path, self)

    def _relations(self, source: str) -> dict[str, str]:
        """The names of the parts that one refers to, both by the relation's id and by its kind."""
        folder, file = posixpath.split(source)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        names = {}
        for relation in self.xml(listing) if self.has(listing) else ():
            name = posixpath.normpath(posixpath.join(folder, unquote(relation.get("Target", "")))).lstrip("/")
            names[relation.get("Id", "")] = names[relation.get("Type", "").rpartition("/")[2]] = name
        return names


def setting(element: Element | None, path: str, default: str = "") -> str:
    """Word keeps a setting in the attribute `val` of a child element."""
    child = None if element is None else element.find(path)
    return default if child is None else child.get("val", default)


def is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get("val") not in ("0", "false", "off")
