def fare(tenths_of_a_cent: int) -> int:
    """The fare in cents."""
    return tenths_of_a_cent // 10
