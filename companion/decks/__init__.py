"""Decks on disk: finding, checking, teaching and printing them."""
