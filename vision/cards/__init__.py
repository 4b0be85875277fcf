"""Finding and naming the cards in one picture."""
