"""Each file format, to and from a `Record`. `pyengine.formats` is the public face of these."""
