"""Write the spaCy project that `oonp init` starts."""
