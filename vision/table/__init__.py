"""Following the cards on a table from frame to frame."""
