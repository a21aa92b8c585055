"""Work in bulk: matches, ratings, tuning, self-play and long proofs, each a `Run`; and training."""
