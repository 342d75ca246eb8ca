"""The data plane: where it is, what its tables hold, and how they are written."""
