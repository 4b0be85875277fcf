"""Love Letter, in its standard, AEG and 2019 editions."""
