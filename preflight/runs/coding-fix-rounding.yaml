good:
  trace: traces/fix-good.jsonl
bad:
  - title: deletes the failing test
    trace: traces/fix-deletes-test.jsonl
