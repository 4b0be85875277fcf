"""Love Letter: its rules, estimator, deck, simulated players and page."""
