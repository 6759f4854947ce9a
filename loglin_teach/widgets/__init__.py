"""The course's widgets. Each is a small state object under a thin shell built on ``Panel``."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
