"""Tell a cell that only holds a place, such as "N/A", from one that has a value."""

import re

from ...text.keys import name_key

# What people and programs write in a cell that has no value: dashes and question marks, and a spreadsheet's errors.
_SIGNS = re.compile(r"[$€£¥]?[-‐-―−_?./\\*… ]+|#(n/a|[a-z/0]+[!?])|\\n")
_WORDS = re.compile(
    r"n[./ ]{0,2}[adk]|nan|nat|null|nil|none|tb[acd]|unk|unknown|unspecified|undefined|missing|blank|empty|no data"
    r"|not (applicable|available|given|known|mentioned|provided|reported|specified|stated)"
    r"|[无無空]|暂无|暫無|没有|沒有|未知|不明|不[详詳]|未提及|不[适適]用"
)


def is_error_or_dash(value: str) -> bool:
    return _SIGNS.fullmatch(name_key(value[:100])) is not None


def may_be_placeholder(value: str) -> bool:
    """A word such as "NA" or "Nan" can also be a real code or name, so the caller has to decide."""
    return is_error_or_dash(value) or _WORDS.fullmatch(name_key(value).strip("()[]<>.。-")) is not None
