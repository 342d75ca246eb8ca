"""Usage over time: the periods that people ask for, and the totals of `run_usage` within them."""
