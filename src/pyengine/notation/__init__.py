"""Each file format, to and from a `Game`. `pyengine.formats` is the public face of these."""
