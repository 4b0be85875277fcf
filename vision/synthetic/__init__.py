"""Drawn tables, hands and cameras, shared by the training scenes and the filmed demo."""
