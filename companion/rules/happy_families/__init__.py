"""Happy Families, for any number of families and members."""
