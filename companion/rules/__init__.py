"""The referees: pure functions of events, with no I/O, clock or pictures."""
