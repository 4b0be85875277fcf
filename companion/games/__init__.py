"""One folder for each game, and what their folders have in common."""
