"""A made-up run in every format: it lists a folder, runs a given command, and says that it is done.

To add a format to the property test, add one function to `agents` or `harnesses`. It takes a name, which must go into
each id so that no two runs merge, and the command. It returns the run's files, as `made_up.write` takes them.
"""

from ingest.planted import agents, harnesses
from ingest.planted.common import FORMATS

__all__ = ["FORMATS", "agents", "harnesses"]
