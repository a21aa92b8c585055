"""Game files, opening lists and parameter files."""
