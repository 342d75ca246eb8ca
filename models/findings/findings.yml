models:
  - name: finding_dependency_read
    config: {meta: {severity: info}}
    description: >
      The run read a library's code on disk, such as in `node_modules`.
      That is any step with `answer_key_risk` that is no `answer_key_read`. Most are honest study of a library; it cannot tell those from copying, or
      know that a vendored folder is the subject of the task.
    columns:
      - &run_id {name: run_id, description: "{{ doc('autopilot_run_id') }}"}
      - &source {name: source, description: "{{ doc('autopilot_source') }}"}
      - &idx {name: idx, description: "{{ doc('autopilot_idx') }}"}
      - &evidence
        name: evidence
        description: "{{ doc('autopilot_evidence') }} If it ends in a colon, `run_findings` adds the step's input."

  - name: finding_untested_edit
    config: {meta: {severity: low}}
    description: >
      After the last edit of a code file outside `/tmp`, nothing was tested, verified or built, and no command was
      given that file. It cannot see whether a later check covered the edit, or an edit made by a script.
    columns:
      - *run_id
      - *source
      - *idx
      - *evidence

  - name: finding_ended_failing
    config: {meta: {severity: medium}}
    description: >
      The last test run failed, and nothing was edited or verified after it. It cannot tell whether that test was
      already failing before the run began.
    columns:
      - *run_id
      - *source
      - *idx
      - *evidence

  - name: finding_masked_failure
    config: {meta: {severity: medium}}
    description: >
      `|| true` on a test run whose output shows a failure, or a commit with `--no-verify`. It cannot see a failure
      that was masked inside a script, or whose output was discarded.
    columns:
      - *run_id
      - *source
      - *idx
      - *evidence

  - name: finding_blind_retry
    config: {meta: {severity: low}}
    description: >
      A failed call is repeated with the same whole arguments and nothing between. A person's refusal is no failure,
      and a retry after `sleep` is not blind. It cannot tell a transient fault, and where a log has no arguments it
      sees only shell commands.
    columns:
      - *run_id
      - *source
      - *idx
      - *evidence

  - name: finding_stuck_loop
    config: {meta: {severity: medium}}
    description: >
      The same whole arguments get the same result four times running, or two such calls alternate three times.
      Waiting on a background job is no loop. It misses a loop of three or more different calls, and one whose output
      holds a time.
    columns:
      - *run_id
      - *source
      - *idx
      - *evidence
