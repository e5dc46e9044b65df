"""Find a cell's value in its text. The search lies in `values`, since the error report needs it too."""

from ..values.search import ValueSearch

__all__ = ["ValueSearch"]
