"""Replay archives into a study: in this process, in a pool of processes, or on a Dask cluster."""

from stereometer.jobs.replaying.job import InputResult, Progress, ReplayResult, replay

__all__ = ["InputResult", "Progress", "ReplayResult", "replay"]
