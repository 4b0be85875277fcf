"""Happy Families: its rules, estimator, deck, simulated players and page."""
