"""Plain strings: their layout, their scripts, when two are the same, and where one stands in another."""
