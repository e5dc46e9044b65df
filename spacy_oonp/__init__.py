"""Turn documents into structured records in spaCy. The public names are listed in `__init__.pyi`.

Each is imported on first use. spaCy imports this package for every Language that it creates, and the commands that
only handle files should not wait for spaCy and torch.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
