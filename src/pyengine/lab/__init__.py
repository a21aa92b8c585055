"""Matches, statistics, tuning, self-play and training."""
