"""Makes whole runs of the parts that logs hold, and rows of those."""
