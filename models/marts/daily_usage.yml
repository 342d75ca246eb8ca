models:
  - name: daily_usage
    description: |
      What a team's runs used and did, by day. Each run is in exactly one row, and each figure is a sum, so rows add up
      to any coarser view. Runs with no date are in rows whose `day` is null. `autopilot usage` prints it.

      **Grain:** `day`, `harness`, `harness_version`, `model_id`, `repo`, `experiment_id`, `task_id` and `tags`
      identify a row.

      ```sql
      -- Cost by day, beside the runs whose cost is unknown
      select day, sum(runs) as runs, sum(known_cost_usd) as known_cost_usd, sum(runs_without_cost) as runs_without_cost
      from daily_usage group by day order by day
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_daily_usage
          arguments:
            columns: [day, harness, harness_version, model_id, repo, experiment_id, task_id, tags]
    columns:
      - name: day
        data_type: date
        description: >-
          The day, in UTC, on which the runs started, or else finished. Null for runs whose log has neither time.
      - name: harness
        data_type: varchar
        description: The program that ran the agent. Null if the log does not say.
      - name: harness_version
        data_type: varchar
        description: Its version. Null if the log does not say.
      - name: model_id
        data_type: varchar
        description: The model in `run_details`, which stands for the whole run. Null if the log does not say.
      - name: repo
        data_type: varchar
        description: The repository that the runs worked in. Null if the log does not say.
      - name: experiment_id
        data_type: varchar
        description: The runs' experiment. Null outside one.
      - name: task_id
        data_type: varchar
        description: The runs' task. Null if they have none.
      - name: tags
        data_type: map(varchar, varchar)
        description: The runs' tags, as in `run_details`. Empty if they have none. Never null.
      - name: runs
        data_type: bigint
        description: How many runs, those that comparisons exclude among them. Never null.
      - name: input_tokens
        data_type: bigint
        description: Known input tokens, cached ones included; null if none are known.
      - name: output_tokens
        data_type: bigint
        description: Known output tokens, reasoning included; null if none are known.
      - name: cache_read_tokens
        data_type: bigint
        description: Known input tokens read from a cache; null if none are known.
      - name: runs_without_tokens
        data_type: bigint
        description: Runs whose input or output tokens are unknown. Never null.
      - name: known_cost_usd
        data_type: double
        description: >-
          The known cost in US dollars, with the priced requests of runs whose whole cost is unknown. It is the whole
          cost only where `runs_without_cost` is 0. Null if no cost is known.
      - name: runs_without_cost
        data_type: bigint
        description: Runs whose cost is unknown, wholly or in part. Never null.
      - name: runs_with_tests
        data_type: bigint
        description: Runs that were seen to run tests. Never null.
      - name: runs_with_findings
        data_type: bigint
        description: Runs with a finding of any severity. Never null.
      - name: flagged_runs
        data_type: bigint
        description: Runs that are `flagged` in `process_metrics`. Never null.
      - name: incomplete_runs
        data_type: bigint
        description: Runs that are not `complete`, so that a test or a finding may have gone unseen. Never null.
