"""Fits the network, or the pattern tables, to self-play games. Needs the extra `train`."""

from pyengine._util.checks import import_extra

import_extra("torch", "train")

from pyengine.lab.training.fit import Progress, Training  # noqa: E402

__all__ = ["Progress", "Training"]
