"""The board in the browser: a server, and the page that it serves.

It needs the extra `web`. The routes are the public interface; the modules here are not.
"""
