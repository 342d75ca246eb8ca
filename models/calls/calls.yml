models:
  - name: int_runs
    description: >
      The distinct `runs` rows of the runs that a build recomputes.
    columns:
      - {name: versions, description: "How many different rows the run has. More than one is a conflict."}

  - name: int_spans
    description: >
      The keys of those runs' spans, with exact copies counted once, and less those of an ingest that stopped half
      way. Their text stays in the plane's files, where `file_key` and `file_row` find it.
    columns:
      - {name: tiebreak, description: "A digest that orders conflicting spans. Null where no id repeats in the run."}

  - name: int_call_order
    description: >
      The number of each tool call within its run.

  - name: int_calls
    description: >
      Tool calls with their text, straight from the plane's files, and with the kinds that `rules.yml` gives tools.
