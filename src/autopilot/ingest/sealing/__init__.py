"""Makes what a log says fit to store: described, masked and clipped."""
