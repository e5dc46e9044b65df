"""Bring corrected records back from an annotation tool, under the schema that they left with."""
