models:
  - name: step_labels
    description: >
      One row per tool call, with what it was for. Calls of runs in `excluded_runs` are here too. Where an input was
      clipped, its labels are a lower bound.
    columns:
      - name: run_id
        data_type: varchar
        description: With `source`, identifies the run.
      - name: source
        data_type: varchar
        description: "Where the run comes from: `job`, `session`, `experiment`, `shadow` or `local`."
      - name: seq
        data_type: bigint
        description: "The call's order as the harness recorded it, if it did."
      - name: start_ns
        data_type: bigint
        description: Its start, in nanoseconds since 1970, if known.
      - name: idx
        data_type: bigint
        description: >
          The call's position in its run, from zero: by `seq` (nulls last), then `start_ns`, then the span's id.
      - name: tool_kind
        data_type: varchar
        description: "`shell`, `edit`, `read`, `search`, `web`, `mcp`, `skill`, `plan` (once `todo`) or `other`."
      - name: tool_name
        data_type: varchar
        description: "The harness's name for the tool."
      - name: tool_input
        data_type: varchar
        description: The command, path, pattern or URL.
      - name: tool_output
        data_type: varchar
        description: The result. A long one keeps its start and its end.
      - name: tool_ok
        data_type: boolean
        description: Whether the call succeeded; null if it has no result.
      - name: shell_ops
        data_type: varchar[]
        description: What hangar saw in the command, such as `test` or `git.commit`. Null for other logs.
      - name: file_repo_path
        data_type: varchar
        description: The file that the tool names, relative to the repository.
      - name: label
        data_type: varchar
        description: The first of `labels`.
      - name: labels
        data_type: varchar[]
        description: >
          Every label that the call earns, in the order `reference`, `vcs`, `test`, `edit`, `setup`, `plan`,
          `explore`, `verify`; or `other` alone.
      - name: answer_key_risk
        data_type: boolean
        description: The call reads a third-party implementation on disk, or a path that the team set.
      - name: test_failed
        data_type: boolean
        description: "`test_outcome` is `failed`. Null unless the call is a test run."
      - name: test_outcome
        data_type: varchar
        description: >
          `passed`, `failed`, or `unknown` for a test run with no result, no tests, or its verdict filtered away. Null
          unless the call is a test run.
      - name: activity
        data_type: varchar
        description: >
          What the call was mainly for: the first label once pipe filters are ignored, with `build` and `lint` split
          out of `other`. `python app.py | head` is `verify`.
