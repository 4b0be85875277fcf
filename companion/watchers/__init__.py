"""Each game's watcher turns changes on the table into that game's events."""
