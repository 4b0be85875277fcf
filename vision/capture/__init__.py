"""Cameras, videos and photos."""
