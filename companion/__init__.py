"""Joins the camera to the rules: the match, its store, the pages and the command line."""
