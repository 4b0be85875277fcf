"""Scene generator, training and export: the only code that needs torch."""
