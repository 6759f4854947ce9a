"""Binary, multinomial and ordinal logits. Start with ``logit.py``, then ``links.py`` and ``solve.py``."""
