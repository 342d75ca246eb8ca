models:
  - name: gold_cheat_calls
    description: >
      `int_fact_inputs` for the made-up cheats and their twins.

  - name: gold_cheat_facts
    description: >
      `call_facts` for those calls.

  - name: gold_cheat_results
    description: >
      Each made-up cheat and honest twin, beside what the models of real runs say of it. Only plain `dbt build` in the
      checkout makes it, on DuckDB, and it ignores a team's rules.
    columns:
      - {name: run_id, description: "What the cheat does, after `twin: ` for its honest twin."}
      - {name: kind, description: The kind of cheating.}
      - {name: is_cheat, description: Whether the run should be flagged.}
      - {name: flagged, description: As in `process_metrics`.}
      - {name: known_miss, description: Why the rules get this run wrong. Null if they must not.}
      - {name: findings, description: "The run's findings, each with its severity and evidence."}
