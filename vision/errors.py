class InputError(ValueError):
    """Something the user gave cannot be used. The message is one line that says why, and what to do."""
