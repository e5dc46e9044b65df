"""Plain strings: how they are read from a file, their layout, their scripts, and how they are compared and found."""
