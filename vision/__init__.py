"""From pixels to changes on the table. Knows no game."""
