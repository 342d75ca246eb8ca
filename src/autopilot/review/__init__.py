"""A person's review of runs: marks, the queue that learns from them, and the page that serves both."""
