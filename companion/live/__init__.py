"""A table in play: its set-up, its camera, and what each phone is shown."""
