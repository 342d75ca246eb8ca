"""The gateway: runs a candidate definition in the clamp, scores it, and keeps the ledger."""
