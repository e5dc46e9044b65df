"""The version of the record format. Each version so far has only added keys, so older records need no change."""

from typing import Any

from ...text.keys import name_key
from ...validation import Fault

FORMAT_VERSION = 3

PARSED_KEYS = ("number", "unit", "date")
# Without objects, a record with a version as high as this is taken to hold the user's own number, such as a year.
_LOWEST_OWN_VERSION = 1000


def check_version(data: dict[Any, Any]) -> dict[Any, Any]:
    """Refuse a newer format. A `version` of the user's own, such as "2024-draft", moves to `input_version`."""
    key = next((key for key in data if name_key(str(key)) == "version"), None)
    version = data.get(key)
    if version is None or version in (*range(1, FORMAT_VERSION + 1), "1"):
        return data
    if isinstance(version, int) and version > FORMAT_VERSION and (version < _LOWEST_OWN_VERSION or "objects" in data):
        raise Fault(
            (),
            f"format version {version} is newer than {FORMAT_VERSION}. Upgrade spacy-oonp. "
            "If the number is your own, put it in quotes.",
        )
    if "input_version" in data:
        raise Fault(("version",), "your own version is kept as 'input_version', which is taken. Rename one.")
    return {"input_version" if name == key else name: value for name, value in data.items()}
