"""The labels of numbered paragraphs, such as "Count 2:". A Word file stores only the rules for counting them."""

import re
from collections import Counter, defaultdict
from xml.etree.ElementTree import Element

from ..numerals import BULLET, STYLES, numeral
from .package import is_on, setting
from .styles import Formatting, Styles

_LEVELS = 9
_LONGEST_PATTERN = 200  # characters


class Numbering:
    def __init__(self, part: Element, styles: Styles, unread: Counter[str]) -> None:
        self._styles, self._unread = styles, unread
        self._lists = {item.get("numId"): item for item in part.iter("num")}
        self._definitions = {item.get("abstractNumId"): item for item in part.iter("abstractNum")}
        # Lists with one definition continue each other's count, unless they set a start of their own.
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._started: set[tuple[Element, int]] = set()

    def next_label(self, paragraph: Element) -> str:
        """Count a paragraph, and give its label. It is empty if the paragraph is in no list."""
        formatting = self._styles.of_paragraph(paragraph)
        own = self._lists.get(formatting.value("numPr/numId"))
        if own is None or (definition := self._definition(own)) is None:
            return ""
        levels = {int(level.get("ilvl", 0)): level for owner in (definition, own) for level in owner.iter("lvl")}
        style = self._styles.name_of(paragraph)
        by_style = (depth for depth, level in levels.items() if style and setting(level, "pStyle") == style)
        depth = int(formatting.value("numPr/ilvl") or next(by_style, 0))
        if depth not in levels:
            return ""
        counts = self._counts[definition]
        self._count(counts, own, levels, depth)
        return self._label(counts, levels, depth)

    def _definition(self, own: Element) -> Element | None:
        definition = self._definitions.get(setting(own, "abstractNumId"))
        if style := setting(definition, "numStyleLink"):  # it only names a style, whose list has the real definition
            linked = self._lists.get(Formatting(self._styles.layers(style, "pPr")).value("numPr/numId"))
            return self._definitions.get(setting(linked, "abstractNumId"))
        return definition

    def _count(self, counts: dict[int, int], own: Element, levels: dict[int, Element], depth: int) -> None:
        own_start = setting(own, f"lvlOverride[@ilvl='{depth}']/startOverride")
        if own_start and (own, depth) not in self._started:
            self._started.add((own, depth))
            counts[depth] = int(own_start)
        elif depth in counts:
            counts[depth] += 1
        else:
            counts[depth] = int(own_start or setting(levels[depth], "start", "0"))
        for outer in range(min(depth, _LEVELS)):
            counts.setdefault(outer, int(setting(levels.get(outer), "start", "0")))
        for inner in range(depth + 1, _LEVELS):
            if depth < int(setting(levels.get(inner), "lvlRestart", str(inner))):
                counts.pop(inner, None)

    def _label(self, counts: dict[int, int], levels: dict[int, Element], depth: int) -> str:
        if setting(levels[depth], ".//numFmt") == "bullet":
            return BULLET

        def number_at(placeholder: re.Match[str]) -> str:
            level = int(placeholder[1]) - 1
            style = setting(levels.get(level), ".//numFmt", "decimal")
            if is_on(levels[depth].find("isLgl")):  # legal numbering writes every level in digits
                style = "decimal"
            if style not in STYLES:
                self._unread[f"list numbers in the style {style[:40]}, which are given in digits"] += 1
            return numeral(counts.get(level, 1), style)

        return re.sub("%([1-9])", number_at, setting(levels[depth], "lvlText")[:_LONGEST_PATTERN])
