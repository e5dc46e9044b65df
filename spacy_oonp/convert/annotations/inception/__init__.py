"""INCEpTION's exports as UIMA CAS, in XMI or JSON: of one document, of the curated ones, or of a whole project."""

from .project import read_inception

__all__ = ["read_inception"]
