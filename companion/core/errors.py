"""What can go wrong with a match. `InputError`, for anything else that a user gives, is in `vision.errors`."""

from vision.errors import InputError


class IllegalEventError(ValueError):
    """An event that cannot belong to this game at all, as opposed to a cheat."""


class StaleError(Exception):
    """Somebody else changed the match first."""


class StoreError(InputError):
    """Nothing could be stored or read."""
