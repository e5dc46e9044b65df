"""The CSS properties of a page's elements: a browser's defaults, then the page's style sheets and style attributes."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from ....extras import import_extra

Style = dict[str, str]

_BROWSER_SHEET = """
address, article, aside, blockquote, body, caption, center, dd, details, dialog, dir, div, dl, dt, fieldset, figcaption,
figure, footer, form, h1, h2, h3, h4, h5, h6, header, hgroup, hr, legend, main, menu, nav, ol, p, pre, search,
section, summary, table, td, text, th, tr, ul, mtr { display: block }
li { display: list-item }
button, input, select, textarea, mtd { display: inline-block }
annotation, annotation-xml, audio, datalist, desc, defs, dialog:not([open]), input[type=hidden i], metadata, noembed,
noframes, noscript, rp, rt, script, style, template, title, video, xml, [hidden], [display=none] { display: none }
del, s, strike { text-decoration: line-through }
sup, msup > :nth-child(2), msubsup > :nth-child(3) { vertical-align: super }
sub, msub > :nth-child(2), msubsup > :nth-child(2) { vertical-align: sub }
pre, textarea { white-space: pre }
ul, menu { list-style-type: disc }
ol { list-style-type: decimal }
ol[type=a] { list-style-type: lower-alpha }
ol[type=A] { list-style-type: upper-alpha }
ol[type=i] { list-style-type: lower-roman }
ol[type=I] { list-style-type: upper-roman }
"""
_INHERITED = ("visibility", "font-size", "white-space", "list-style-type")
_SYNONYMS = {"text-decoration-line": "text-decoration", "list-style": "list-style-type", "font": "font-size"}
_USED = {*_INHERITED, *_SYNONYMS, "display", "text-decoration", "vertical-align"}
# The page is read as it looks on a wide screen.
_OTHER_MEDIUM = re.compile(r"^\s*(only\s+)?(print|speech)|max-|<|not\s+(all|screen)|prefers-", re.IGNORECASE)


class Styles:
    def __init__(self, roots: Iterable[Any]) -> None:
        self._css = import_extra("tinycss2", extra="html")
        self._selectors = import_extra("cssselect2", extra="html")
        self._matcher = self._selectors.Matcher()
        self._add_sheet(_BROWSER_SHEET, is_own=False)
        for sheet in (sheet for root in roots for sheet in root.iter("style")):
            is_inert = any(True for _ in sheet.iterancestors("noscript", "template"))
            if _is_for_screen(sheet.get("media", "")) and not is_inert:
                self._add_sheet(sheet.text or "", is_own=True)

    def of(self, element: Any, parent: Style) -> Style:
        """`element` is a cssselect2 wrapper, and `parent` is the style of its parent."""
        ranked: list[tuple[tuple[Any, ...], str, str]] = [
            ((important, is_own, False, specificity, order), name, value)
            for specificity, order, pseudo_element, (is_own, declarations) in self._matcher.match(element)
            if not pseudo_element
            for name, value, important in declarations
        ]
        if inline := element.etree_element.get("style"):
            ranked += [((important, True, True), name, value) for name, value, important in self._declarations(inline)]
        style = {name: parent[name] for name in _INHERITED if name in parent}
        ranked.sort(key=lambda entry: entry[0])
        return style | {name: value for _, name, value in ranked if value != "inherit"}

    def _add_sheet(self, sheet: str, *, is_own: bool) -> None:
        for rule in self._style_rules(self._css.parse_stylesheet(sheet)):
            if declarations := self._declarations(rule.content):
                # A browser also passes over a rule whose selector it does not understand.
                with suppress(self._selectors.SelectorError):
                    for selector in self._selectors.compile_selector_list(rule.prelude):
                        self._matcher.add_selector(selector, (is_own, declarations))

    def _style_rules(self, rules: Iterable[Any]) -> Iterator[Any]:
        for rule in rules:
            if rule.type == "qualified-rule":
                yield rule
            is_group = rule.type == "at-rule" and rule.lower_at_keyword in ("media", "layer") and rule.content
            if is_group and _is_for_screen(self._css.serialize(rule.prelude)):
                yield from self._style_rules(self._css.parse_rule_list(rule.content))

    def _declarations(self, source: Any) -> list[tuple[str, str, bool]]:
        """The name, value and importance of each property that affects the text."""
        return [
            (
                _SYNONYMS.get(item.lower_name, item.lower_name),
                self._css.serialize(item.value).strip().lower(),
                item.important,
            )
            for item in self._css.parse_blocks_contents(source, skip_comments=True)
            if item.type == "declaration" and item.lower_name in _USED
        ]


def _is_for_screen(media: str) -> bool:
    return any(not _OTHER_MEDIUM.search(query) for query in media.split(","))
