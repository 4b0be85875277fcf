"""Simulated players who know every card, and films of their games. They share no code with the referees."""
