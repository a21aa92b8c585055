"""Fits the network, or the pattern tables, to self-play games. Needs the extra `train`."""

from pyengine.lab.training.fit import Training

__all__ = ["Training"]
