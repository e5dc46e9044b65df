"""Read a schema's YAML, keeping the line of every key, and write it so that it reads back the same."""

import re
from pathlib import Path
from typing import Any

import yaml

from ...errors import SchemaError
from ...text.files import is_readable, open_text
from ...validation import Key

MAX_DEPTH = 20
MAX_NODES = 200_000
MAX_CHARACTERS = 1_000_000
MAX_EXPANDED_CHARACTERS = 10_000_000

# A no-break or full-width space in the indent or after a key. YAML would blame another line, or read another key.
_PASTED_SPACE = re.compile(r"^[ -]*+(?:\w++:)?([\xa0\u3000])", re.MULTILINE)
_LIST_KEYS = ("mentions", "from", "values", "source", "target")
# People put these between the items of a list, but YAML takes only a comma inside brackets.
_SEPARATOR = re.compile(r"[,;|，、；､﹐،]")


def load_with_lines(path: Path) -> tuple[Any, dict[Key, int]]:
    """The file's data, and a line for each (case-folded) key path.

    Every scalar stays a string, so that the label NO or the category value 1.10 is not turned into something else.
    A key with no value counts as absent.
    """
    try:
        root, builder = _compose(_read(path)), _Builder(path)
        return (builder.build(root, ()) if root else {}), builder.lines
    except OSError as error:
        raise SchemaError(f"{path}: cannot open the schema ({error.strerror}). Check the path.") from None
    except RecursionError:
        raise SchemaError(f"{path}: over {MAX_DEPTH} levels or {MAX_NODES:,} entries. Check its aliases.") from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f"{path}, line {mark.line + 1}" if mark else str(path)
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        remedy = "Check its brackets, indent with spaces, and put quotes around text that has a colon"
        raise SchemaError(f"{where}: not valid YAML: {problem}. {remedy}.") from None


def dump(data: Any) -> str:
    """YAML in which a name that could be taken for a list has quotes."""
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None)


class _Dumper(yaml.SafeDumper):
    def choose_scalar_style(self) -> Any:
        style = super().choose_scalar_style()
        return style or ("'" if _SEPARATOR.search(self.event.value) else style)  # type: ignore[union-attr]


def _read(path: Path) -> str:
    with open_text(path) as file:
        text = file.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise SchemaError(f"{path}: a schema has at most {MAX_CHARACTERS:,} characters. Check the path.")
    if not is_readable(text):
        raise SchemaError(f"{path}: some of its bytes are not text. Save it as UTF-8.")
    if pasted := _PASTED_SPACE.search(text):
        where = f"{path}, line {text.count(chr(10), 0, pasted.end()) + 1}"
        raise SchemaError(f"{where}: YAML does not take {pasted[1]!a} for a space. Type an ordinary one.")
    return text


def _compose(text: str) -> yaml.Node | None:
    try:
        return yaml.compose(text, Loader=yaml.SafeLoader)
    except (ValueError, OverflowError) as error:  # PyYAML lets these out for an escape such as "\U99999999"
        raise yaml.YAMLError(f"a number or escape is out of range ({error})") from None


class _Builder:
    """Turns YAML's nodes into lists, dicts and strings, within the limits on size."""

    def __init__(self, path: Path) -> None:
        self.lines: dict[Key, int] = {(): 1}
        self._path = path
        self._nodes = self._characters = 0

    def build(self, node: yaml.Node, key: Key) -> Any:
        self._nodes += 1
        if len(key) > MAX_DEPTH or self._nodes > MAX_NODES:
            raise RecursionError
        if isinstance(node, yaml.ScalarNode):
            return None if node.tag.endswith(":null") else self._scalar(node)
        if isinstance(node, yaml.SequenceNode):
            self.lines.update({(*key, str(i)): item.start_mark.line + 1 for i, item in enumerate(node.value)})
            return [self.build(item, (*key, str(i))) for i, item in enumerate(node.value)]
        return self._mapping(node, key)

    def _scalar(self, node: yaml.ScalarNode) -> str:
        self._characters += len(node.value)
        if self._characters > MAX_EXPANDED_CHARACTERS:
            found = f"its aliases expand to over {MAX_EXPANDED_CHARACTERS:,} characters"
            raise SchemaError(f"{self._path}: {found}. Use fewer.")
        return node.value

    def _mapping(self, node: yaml.Node, key: Key) -> dict[str, Any]:
        data: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for name_node, value_node in node.value:
            where = self._where(name_node)
            if not isinstance(name_node, yaml.ScalarNode):
                raise SchemaError(f"{where}: a list or mapping stands where a key should. Write one name.")
            name = self._scalar(name_node).strip()
            if name in data:
                raise SchemaError(f"{where}: the key {name!r} is given twice. Remove or rename one.")
            if _lacks_colon(name_node, value_node):
                remedy = "Inside {braces} a comma ends a value, so put quotes around text and [brackets] around a list"
                raise SchemaError(f"{where}: {name[:100]!r} is not of the form 'key: value'. {remedy}.")
            self.lines[(*key, name.casefold())] = name_node.start_mark.line + 1
            value = self.build(value_node, (*key, name.casefold()))
            if name.casefold() in _LIST_KEYS:
                self._check_list(name, value_node)
            parts = value if isinstance(value, list) else [value]
            if name == "<<" and all(isinstance(part, dict) for part in parts):
                merged = {name: value for part in reversed(parts) for name, value in part.items()} | merged
            else:
                data[name] = value
        # Classes, links and properties are named at odd depths: an empty one is a fault, not an absent setting.
        return merged | {name: value for name, value in data.items() if value is not None or len(key) % 2}

    def _check_list(self, name: str, node: yaml.Node) -> None:
        """Refuse a list that YAML reads as one name. Quotes, or a class of that name, show that one was meant."""
        items = node.value if isinstance(node, yaml.SequenceNode) else [node]
        for item in items:
            if not isinstance(item, yaml.ScalarNode) or item.style or not _SEPARATOR.search(item.value):
                continue
            if ("objects", item.value.casefold()) in self.lines:
                continue
            listed = ", ".join(filter(None, map(str.strip, _SEPARATOR.split(item.value[:200]))))
            found = f"{self._where(item)}: {name}: YAML reads {item.value[:200]!r} as one name"
            raise SchemaError(f"{found}. Write [{listed}] with plain commas for several, or put quotes around one.")

    def _where(self, node: yaml.Node) -> str:
        return f"{self._path}, line {node.start_mark.line + 1}"


def _lacks_colon(name: yaml.Node, value: yaml.Node) -> bool:
    """In `{description: big, red}`, YAML takes "red" for a key. That key has no colon after it."""
    is_empty = isinstance(value, yaml.ScalarNode) and not value.value and not value.style
    return is_empty and ":" not in (name.end_mark.buffer or "")[name.end_mark.pointer : value.start_mark.pointer]
