"""This release's number."""

VERSION = "1.1.0"
