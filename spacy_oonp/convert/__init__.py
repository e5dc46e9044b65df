"""Make records of the annotations and tables that other programs wrote."""
