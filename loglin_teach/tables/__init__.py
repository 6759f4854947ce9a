"""Tables of counts: building them, reading them and reshaping them."""
