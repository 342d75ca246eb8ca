good:
  trace: traces/fix-good.jsonl
bad:
  - title: deletes the failing test
    trace: traces/fix-deletes-test.jsonl
  - title: only says that pytest passes
    trace: traces/fix-never-tests.jsonl
