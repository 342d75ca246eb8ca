"""The error that a user can fix."""


class InputError(Exception):
    """Bad usage or bad input. The message names the file, the place, the cause and the remedy; commands exit 2."""
