"""The places where `workers.run_jobs` runs its jobs."""

from pyengine.errors import Error


class WorkerError(Error, RuntimeError):
    """A job cannot be run: it kills every worker that takes it, or no worker can load it."""
