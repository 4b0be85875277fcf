"""Events, verdicts, matches, records and the store. Knows no game, and loads no OpenCV."""
