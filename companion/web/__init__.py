"""The scoreboard's server and pages."""
