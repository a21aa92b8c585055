"""A game gone through move by move. `pyengine.review` is its public face."""
