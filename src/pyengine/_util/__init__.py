"""Small tools that know nothing of the game, and this release's number."""

VERSION = "1.2.0"
