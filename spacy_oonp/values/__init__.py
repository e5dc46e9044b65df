"""Turn the text of a property into a number, money, a quantity or a date. What the text leaves open stays empty."""

from .counts import ValueCounts
from .parsing import add_values, require_libraries
from .texts import parse_value

__all__ = ["ValueCounts", "add_values", "parse_value", "require_libraries"]
