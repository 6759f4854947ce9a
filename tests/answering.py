"""Playing a user who tries each answer that the reader offers."""

from contextlib import suppress

import loglin_teach as ll
from loglin_teach.errors import AmbiguityError


def readings(source, questions=2, **options):
    """The one table that a source gives, or else those that follow from answering up to two questions."""
    try:
        yield ll.read_table(source, **options)
    except AmbiguityError as question:
        for answer in question.answers.values() if questions else ():
            with suppress(ll.LoglinError):
                yield from readings(source, questions - 1, **(options | answer))
