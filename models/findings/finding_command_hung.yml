models:
  - name: finding_command_hung
    config: {meta: {severity: medium}}
    description: >
      The run's time ran out while it waited for a shell command, which has no result. It cannot see how long the
      command had run, so one that began just before the limit counts too.

unit_tests:
  - name: a_command_hangs_only_if_it_has_no_result_when_time_runs_out
    model: finding_command_hung
    given:
      - input: ref('int_steps')
        rows:
          - {run_id: hangs, source: job, idx: 0, tool_kind: shell, tool_ok: true}
          - {run_id: hangs, source: job, idx: 1, tool_kind: shell}
          - {run_id: hangs, source: job, idx: 2, tool_kind: shell}
          - {run_id: slow, source: job, idx: 0, tool_kind: shell, tool_ok: true}
          - {run_id: submits, source: job, idx: 0, tool_kind: shell}
          - {run_id: keeps no results, source: job, idx: 0, tool_kind: shell}
          - {run_id: keeps no results, source: job, idx: 1, tool_kind: shell}
      - input: ref('int_endings')
        rows:
          - {run_id: hangs, source: job, ending: time_limit}
          - {run_id: slow, source: job, ending: time_limit}
          - {run_id: submits, source: job, ending: finished}
          - {run_id: keeps no results, source: job, ending: time_limit}
      - input: ref('int_commands')
        rows: []
    expect:
      rows:
        - {run_id: hangs, idx: 1}
