"""The visible text of a web page, one paragraph a line. Nothing that the page refers to is fetched."""

from codecs import BOM_UTF8
from pathlib import Path

from ...errors import RecordError
from ...extras import import_extra
from ..limits import reading_as
from .plain import read_plain

_TABLE_TAGS = ("table", "tr", "td", "th")
_MORE_BLOCKS = (*_TABLE_TAGS, "caption", "center", "dd", "details", "dt", "form", "hr", "option", "section", "summary")
_MORE_HIDDEN = ("noscript", "template")


def read_html(path: Path, encoding: str | None) -> str:
    markup = read_plain(path, encoding or _declared_encoding(path))
    with reading_as("HTML", path):
        text = visible_text(markup, extra="html")
    if not text:
        raise RecordError(f"{path}: this page has no text. If a script fills it, print it to PDF from a browser.")
    return text


def _declared_encoding(path: Path) -> str | None:
    """A page keeps its claim to be UTF-8 when an editor saves it in another encoding, so only other claims count."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        head = file.read(4096)
    declared = import_extra("w3lib.encoding", extra="html").html_body_declared_encoding(head)
    return None if head.startswith(BOM_UTF8) or not declared or declared.startswith("utf") else declared


def visible_text(markup: str, *, extra: str) -> str:
    lxml = import_extra("lxml.html", extra=extra)
    engine, profiles, properties, config, element, tag = (
        import_extra(f"inscriptis.{name}", extra=extra)
        for name in (
            "html_engine",
            "css_profiles",
            "html_properties",
            "model.config",
            "model.html_element",
            "model.tag",
        )
    )
    css = (
        profiles.STRICT_CSS_PROFILE
        | {name: element.HtmlElement(display=properties.Display.block) for name in _MORE_BLOCKS}
        | {name: element.HtmlElement(display=properties.Display.none) for name in _MORE_HIDDEN}
    )
    # The library would draw a table's cells side by side, which interleaves their sentences.
    no_handlers = dict.fromkeys(_TABLE_TAGS)
    handlers = tag.CustomHtmlTagHandlerMapping(start_tag_mapping=no_handlers, end_tag_mapping=no_handlers)
    # Without huge_tree, lxml drops whatever follows 256 unclosed tags.
    parser = lxml.HTMLParser(encoding="utf-8", huge_tree=True)
    tree = lxml.etree.fromstring(markup.encode() or b" ", parser)
    if tree is None:
        return ""
    settings = config.ParserConfig(css=css, custom_html_tag_handler_mapping=handlers)
    text = "\n".join(engine.Inscriptis(root, settings).get_text() for root in (tree, *tree.itersiblings("html")))
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))
