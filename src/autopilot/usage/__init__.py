"""Usage over time: the periods that people ask for, and the totals of `daily_usage` within them."""
