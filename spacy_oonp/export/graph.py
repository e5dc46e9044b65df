"""Objects and links as a networkx graph, and that graph as GraphML."""

import io
import re
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..errors import OonpWarning
from ..extras import import_extra
from .nodes import flat_objects, history_attributes, with_lists_as_json
from .tables import EXPORT_VERSION, Row, Tables, document_tables

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def to_networkx(records: Iterable[Any]) -> Any:
    """A networkx.MultiDiGraph of records (or their dicts, or ontologies). A link that has ended has `until`."""
    return _graph(document_tables(records))


def write(documents: Iterable[Tables], path: Path) -> None:
    buffer, graph = io.BytesIO(), _graph(documents)
    for attributes in graph.nodes.values():
        attributes.update(with_lists_as_json(attributes))
    import_extra("networkx", extra="graph").write_graphml_xml(graph, buffer)
    xml, count = _NOT_XML.subn(_picture, buffer.getvalue().decode())
    # XML readers turn a bare carriage return into a line feed.
    path.write_bytes(xml.replace("\r", "&#13;").encode())
    if count:
        message = f"XML cannot hold control characters, so {count:,} are written as their symbols, such as \u240c."
        warnings.warn(message, OonpWarning, stacklevel=1)


def _picture(match: re.Match[str]) -> str:
    """Unicode's symbol for a control character. Each has its own, so texts that differ stay different."""
    return chr(0x2400 + ord(match[0])) if match[0] < " " else "\ufffd"


def _graph(documents: Iterable[Tables]) -> Any:
    graph = import_extra("networkx", extra="graph").MultiDiGraph(oonp_export_version=EXPORT_VERSION)
    for tables in documents:
        graph.add_nodes_from((row["id"], _attributes(row, "id")) for row in flat_objects(tables))
        graph.add_nodes_from(history_attributes(tables).items())
        graph.add_edges_from(
            (row["source_id"], row["target_id"], row["id"], _attributes(row, "id", "source_id", "target_id"))
            for row in tables["links"]
        )
    return graph


def _attributes(row: Row, *left_out: str) -> Row:
    return {column: value for column, value in row.items() if value is not None and column not in left_out}
