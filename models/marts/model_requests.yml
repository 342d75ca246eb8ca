models:
  - name: model_requests
    description: |
      One row per request that a run made to a model, or per total where its log has only that. A run's `cost_usd` is
      null if any part of it is unknown; here the known part can be added up.

      **Grain:** `run_id`, `source` and `seq` identify a row.

      ```sql
      -- The known cost of each model, and how many requests have no price
      select model_id, sum(cost_usd) as known_cost, count(*) - count(cost_usd) as unpriced from model_requests group by all
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_model_requests
          arguments:
            columns: [run_id, source, seq]
    columns:
      - name: run_id
        data_type: varchar
        description: >-
          {{ doc('autopilot_run_id') }}
      - name: source
        data_type: varchar
        description: >-
          {{ doc('autopilot_source') }}
      - name: seq
        data_type: bigint
        description: >-
          The request's position in its run, from zero. Never null.
      - name: time_ns
        data_type: bigint
        description: >-
          When it was made, in nanoseconds since 1970. Null if the log does not say.
      - name: model_id
        data_type: varchar
        description: >-
          The model that answered. Null if the log does not say.
      - name: input_tokens
        data_type: bigint
        description: >-
          Tokens read, cache reads and writes included. Null if unknown.
      - name: output_tokens
        data_type: bigint
        description: >-
          Tokens written, reasoning included. Null if unknown.
      - name: cache_read_tokens
        data_type: bigint
        description: >-
          The input tokens read from a cache. Null if unknown.
      - name: cache_write_tokens
        data_type: bigint
        description: >-
          The input tokens written to a cache. Null if unknown.
      - name: cost_usd
        data_type: double
        description: >-
          Its cost in US dollars. Null if the log does not say and the model has no known price.
      - name: cost_source
        data_type: varchar
        description: >-
          Where the cost comes from, as in `runs`. Null with no cost.
      - name: is_total
        data_type: boolean
        description: >-
          The log has only this total of several requests. Null if another program wrote the row and does not say.
      - name: pause_s
        data_type: double
        description: >-
          The seconds since the run's last request to the same model. Null for the first, or if the log has no times.
      - name: recached_tokens
        data_type: bigint
        description: >-
          The tokens that had been in the cache, and were paid for again after a pause of over five minutes. Null if the
          cache held.
