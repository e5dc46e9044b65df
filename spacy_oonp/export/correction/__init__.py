"""Write records as pre-annotations, for a person to correct in an annotation tool."""
