models:
  - name: excluded_runs
    description: >
      One row per run that `process_metrics` and `run_findings` leave out. Rows that are exact copies count once, and
      are no conflict.
    columns:
      - name: run_id
        data_type: varchar
        description: With `source`, identifies the run.
      - name: source
        data_type: varchar
        description: "Where the run comes from: `job`, `session`, `experiment`, `shadow` or `local`."
      - name: reason
        data_type: varchar
        description: >
          The first that holds of `conflicting run rows` (two different rows in `runs`), `conflicting spans` (two
          different spans with one id) and `truncated`.

unit_tests:
  - name: conflicts_and_truncation_leave_a_run_out
    model: excluded_runs
    given:
      - input: ref('int_runs')
        format: csv
        rows: |
          run_id,source,versions,truncated
          whole,job,1,false
          cut,job,1,true
          two rows,job,2,false
          two rows,job,2,true
      - input: ref('int_distinct_spans')
        format: csv
        rows: |
          run_id,source,trace_id,span_id,tiebreak
          whole,job,t,a,1
          whole,job,u,a,2
          whole,job,t,,3
          whole,job,t,,4
          two spans,job,t,a,1
          two spans,job,t,a,2
    expect:
      rows:
        - {run_id: cut, reason: truncated}
        - {run_id: two rows, reason: conflicting run rows}
        - {run_id: two spans, reason: conflicting spans}
