"""A made-up experiment: two variants that pass equally often, and work differently."""
