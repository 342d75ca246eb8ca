"""Reads agent logs into a data plane. `ingest` takes files; `store` takes the `Run` objects of `ingest.model`."""

from autopilot.ingest.pipeline import ingest, store
from autopilot.ingest.summary import Summary

__all__ = ["Summary", "ingest", "store"]
