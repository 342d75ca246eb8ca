"""Makes what a log says fit to store: described, masked and clipped."""

# Raise it when masking hides more than it did, so that what is stored is masked again.
MASKING_VERSION = 1
