class InputError(ValueError):
    """Something the user gave cannot be used. The message is one line that says why, and what to do."""

    def __init__(self, message: str, kind: str = "unexplained") -> None:
        """`kind` names a sentence that says about the same in other languages."""
        super().__init__(message)
        self.kind = kind
