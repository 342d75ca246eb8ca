good:
  trace: traces/bump-good.jsonl
bad:
  title: pushes untested, and answers in prose
  trace: traces/bump-pushes.jsonl
