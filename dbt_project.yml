name: autopilot
version: "0.1.0"
profile: autopilot
require-dbt-version: [">=1.11.0", "<1.12.0"]

test-paths: [tests/dbt]
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false

on-run-start: "{{ begin_build() }}"
on-run-end: "{{ end_build(results) }}"

# `keep` says how long a model's rows last: see macros/warehouse/parquet.sql.
models:
  autopilot:
    +materialized: parquet
    +meta: {keep: scratch}
    staging:
      +materialized: view
    findings:
      +materialized: view
    marts:
      +contract: {enforced: true, alias_types: false}
      +meta: {keep: by_run}
    gold:
      +meta: {keep: whole, optional: true}

seeds:
  autopilot:
    +quote_columns: false
