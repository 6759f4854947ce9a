"""matplotlib figures. Each takes ``ax=`` and returns the axes, which display themselves in a notebook."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
