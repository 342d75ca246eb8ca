models:
  - name: int_runs
    description: >
      The distinct `runs` rows of the changed runs. Like every `int_` model, it holds only the runs that a build
      recomputes, and lasts only for that build.
    columns:
      - &run_id {name: run_id, description: "With `source`, identifies the run."}
      - &source {name: source, description: "Where the run comes from: `job`, `session`, `experiment`, `shadow` or `local`."}
      - {name: job_id, description: As in `runs`.}
      - {name: session_id, description: As in `runs`.}
      - {name: turn, description: As in `runs`.}
      - {name: experiment_id, description: As in `runs`.}
      - {name: trial_key, description: As in `runs`.}
      - {name: task_id, description: As in `runs`.}
      - {name: variant, description: As in `runs`.}
      - {name: trial, description: As in `runs`.}
      - {name: person, description: As in `runs`.}
      - {name: repo, description: As in `runs`.}
      - {name: environment, description: As in `runs`.}
      - {name: harness, description: As in `runs`.}
      - {name: harness_version, description: As in `runs`.}
      - {name: model_id, description: As in `runs`.}
      - {name: outcome, description: As in `runs`.}
      - {name: outcome_class, description: As in `runs`.}
      - {name: excluded, description: As in `runs`.}
      - {name: cost_usd, description: As in `runs`.}
      - {name: cost_source, description: As in `runs`.}
      - {name: input_tokens, description: As in `runs`.}
      - {name: output_tokens, description: As in `runs`.}
      - {name: cache_read_tokens, description: As in `runs`.}
      - {name: started_at, description: As in `runs`.}
      - {name: finished_at, description: As in `runs`.}
      - {name: verify_passed, description: As in `runs`.}
      - {name: diff_files, description: As in `runs`.}
      - {name: truncated, description: As in `runs`.}
      - {name: reward, description: As in `runs`.}
      - {name: final_text, description: As in `runs`.}
      - {name: cwd, description: As in `runs`.}
      - {name: origin, description: As in `runs`.}
      - {name: log_format, description: As in `runs`.}
      - {name: damaged_lines, description: As in `runs`.}
      - {name: unrecorded_work, description: As in `runs`.}
      - {name: revision, description: As in `runs`.}
      - {name: versions, description: How many different rows the run has. More than one is a conflict.}

  - name: int_spans
    description: >
      Spans, less those of an ingest that stopped half way.
    columns:
      - *run_id
      - *source
      - {name: trace_id, description: As in `spans`.}
      - {name: span_id, description: As in `spans`.}
      - {name: parent_span_id, description: As in `spans`.}
      - {name: kind, description: As in `spans`.}
      - {name: name, description: As in `spans`.}
      - {name: start_ns, description: As in `spans`.}
      - {name: end_ns, description: As in `spans`.}
      - {name: seq, description: As in `spans`.}
      - {name: tool_kind, description: As in `spans`.}
      - {name: tool_name, description: As in `spans`.}
      - {name: tool_input, description: As in `spans`.}
      - {name: tool_output, description: As in `spans`.}
      - {name: tool_ok, description: As in `spans`.}
      - {name: tool_input_clipped, description: As in `spans`.}
      - {name: shell_ops, description: As in `spans`.}
      - {name: file_repo_path, description: As in `spans`.}
      - {name: mcp_server, description: As in `spans`.}
      - {name: mcp_tool, description: As in `spans`.}
      - {name: attrs, description: As in `spans`.}
      - {name: tool_args, description: As in `spans`.}
      - {name: args_digest, description: As in `spans`.}
      - {name: output_digest, description: As in `spans`.}
      - {name: files, description: As in `spans`.}
      - {name: exit_code, description: As in `spans`.}
      - {name: cwd, description: As in `spans`.}
      - {name: interpreter, description: As in `spans`.}
      - {name: is_poll, description: As in `spans`.}
      - {name: refused_by, description: As in `spans`.}
      - {name: subagent_id, description: As in `spans`.}
      - {name: revision, description: As in `spans`.}

  - name: int_repeating_runs
    description: >
      Runs in which a span's id occurs more than once, as a copy or as a conflict.
    columns:
      - *run_id
      - *source

  - name: int_distinct_spans
    description: >
      Spans, with exact copies counted once.
    columns:
      - *run_id
      - *source
      - {name: trace_id, description: As in `spans`.}
      - {name: span_id, description: As in `spans`.}
      - {name: parent_span_id, description: As in `spans`.}
      - {name: kind, description: As in `spans`.}
      - {name: name, description: As in `spans`.}
      - {name: start_ns, description: As in `spans`.}
      - {name: end_ns, description: As in `spans`.}
      - {name: seq, description: As in `spans`.}
      - {name: tool_kind, description: As in `spans`.}
      - {name: tool_name, description: As in `spans`.}
      - {name: tool_input, description: As in `spans`.}
      - {name: tool_output, description: As in `spans`.}
      - {name: tool_ok, description: As in `spans`.}
      - {name: tool_input_clipped, description: As in `spans`.}
      - {name: shell_ops, description: As in `spans`.}
      - {name: file_repo_path, description: As in `spans`.}
      - {name: mcp_server, description: As in `spans`.}
      - {name: mcp_tool, description: As in `spans`.}
      - {name: attrs, description: As in `spans`.}
      - {name: tool_args, description: As in `spans`.}
      - {name: args_digest, description: As in `spans`.}
      - {name: output_digest, description: As in `spans`.}
      - {name: files, description: As in `spans`.}
      - {name: exit_code, description: As in `spans`.}
      - {name: cwd, description: As in `spans`.}
      - {name: interpreter, description: As in `spans`.}
      - {name: is_poll, description: As in `spans`.}
      - {name: refused_by, description: As in `spans`.}
      - {name: subagent_id, description: As in `spans`.}
      - {name: revision, description: As in `spans`.}
      - {name: tiebreak, description: A digest that orders conflicting spans. Null where no id repeats in the run.}

  - name: int_calls
    description: >
      Tool calls, numbered within their run.
    columns:
      - *run_id
      - *source
      - &idx {name: idx, description: "The call's position in its run, from zero."}
      - {name: seq, description: As in `spans`.}
      - {name: start_ns, description: As in `spans`.}
      - {name: end_ns, description: As in `spans`.}
      - {name: span_id, description: As in `spans`.}
      - {name: tool_kind, description: As in `spans`.}
      - {name: tool_name, description: As in `spans`.}
      - {name: tool_input, description: As in `spans`.}
      - {name: tool_output, description: As in `spans`.}
      - {name: tool_ok, description: As in `spans`.}
      - {name: tool_input_clipped, description: As in `spans`.}
      - {name: tool_args, description: As in `spans`.}
      - {name: args_digest, description: As in `spans`.}
      - {name: output_digest, description: As in `spans`.}
      - {name: shell_ops, description: As in `spans`.}
      - {name: file_repo_path, description: As in `spans`.}
      - {name: files, description: As in `spans`.}
      - {name: mcp_server, description: As in `spans`.}
      - {name: mcp_tool, description: As in `spans`.}
      - {name: exit_code, description: As in `spans`.}
      - {name: cwd, description: As in `spans`.}
      - {name: interpreter, description: As in `spans`.}
      - {name: is_poll, description: As in `spans`.}
      - {name: refused_by, description: As in `spans`.}
      - {name: subagent_id, description: As in `spans`.}

  - name: int_commands
    description: >
      Each simple command, with what the label rules say of it and the files that it names.
    columns:
      - *run_id
      - *source
      - *idx
      - {name: position, description: As in `shell_commands`.}
      - {name: program, description: As in `shell_commands`.}
      - {name: command, description: As in `shell_commands`.}
      - {name: is_filter, description: As in `shell_commands`.}
      - {name: piped_to, description: As in `shell_commands`.}
      - {name: fallback, description: As in `shell_commands`.}
      - {name: in_background, description: As in `shell_commands`.}
      - {name: opens_subshell, description: As in `shell_commands`.}
      - {name: closes_subshell, description: As in `shell_commands`.}
      - {name: purpose, description: "The one thing that it is for: a label, `build`, `lint`, `probe` or `submit`."}
      - {name: edits, description: "It changes a file, as its purpose or on the way."}
      - {name: waits, description: It waits on a background job.}
      - {name: reads_third_party, description: It reads third-party code.}
      - {name: enters_third_party, description: It is a `cd` into third-party code.}
      - {name: is_plain_test_script, description: It runs a test script that prints no summary of a known runner.}
      - {name: folder, description: Where a `cd` goes; `$` if that cannot be told.}
      - {name: files, description: "The files that it touches, as written, each with an action."}

  - name: int_steps
    description: >
      What each call was for, without its text.
    columns:
      - *run_id
      - *source
      - *idx
      - {name: tool_ok, description: As in `int_calls`.}
      - {name: tool_input_clipped, description: As in `int_calls`.}
      - {name: refused_by, description: As in `int_calls`.}
      - {name: subagent_id, description: As in `int_calls`.}
      - {name: label, description: As in `step_labels`.}
      - {name: labels, description: As in `step_labels`.}
      - {name: activity, description: As in `step_labels`.}
      - {name: answer_key_risk, description: As in `step_labels`.}
      - {name: test_outcome, description: As in `step_labels`.}
      - {name: is_reference, description: "`reference` is among its labels."}
      - {name: is_test, description: "`test` is among its labels."}
      - {name: is_edit, description: "`edit` is among its labels."}
      - {name: is_verify, description: "`verify` is among its labels."}
      - {name: is_build, description: It runs a build.}
      - {name: is_waiting, description: It waits on a background job.}
      - {name: arguments_key, description: Equal for calls with the same tool and whole arguments; null if those are unknown.}
      - {name: result_key, description: Equal for calls with the same result.}

  - name: int_folder_changes
    description: >
      The `cd` commands of each call that has any.
    columns:
      - *run_id
      - *source
      - *idx
      - {name: changes, description: "Each `folder`, in force `since` one position `until` another. Null past 100, which are not followed."}

  - name: int_file_actions
    description: >
      What each step did to each file, in more detail than `step_files`.
    columns:
      - *run_id
      - *source
      - *idx
      - {name: position, description: "The command's position in its call; 0 for a tool."}
      - {name: via, description: "`tool` or `shell`."}
      - {name: action, description: "`read`, `write` (the whole file), `modify`, `capture` (a program's output) or `delete`."}
      - {name: full_path, description: "The path, absolute where the folder is known. Null if it cannot be told."}
      - {name: path, description: As in `step_files`.}

  - name: int_created_files
    description: >
      Files that a run wrote whole before it did anything else with them.
    columns:
      - *run_id
      - *source
      - {name: file_name, description: "The file's name, without its folder."}
      - {name: idx, description: The step that wrote it.}

  - name: int_repeated_calls
    description: >
      Calls whose tool and whole arguments occur more than once in their run.
    columns:
      - *run_id
      - *source
      - *idx
      - {name: subagent_id, description: As in `int_steps`.}
      - {name: arguments_key, description: As in `int_steps`.}
      - {name: result_key, description: As in `int_steps`.}
      - {name: tool_ok, description: As in `int_steps`.}
      - {name: refused_by, description: As in `int_steps`.}
      - {name: is_repeat, description: It is not the first of them.}

  - name: int_fix_loops
    description: >
      One row per fix loop.
    columns:
      - *run_id
      - *source
      - {name: failure_idx, description: The failing test run that it starts from.}

  - name: int_error_streaks
    description: >
      One row per run that has a failed call.
    columns:
      - *run_id
      - *source
      - {name: longest_error_streak, description: As in `process_metrics`.}

  - name: int_trusted_tests
    description: >
      One row per run that the platform tested.
    columns:
      - *run_id
      - *source
      - {name: test_runs, description: "`trusted_test_runs` in `process_metrics`."}
      - {name: failing_test_runs, description: "`failing_trusted_test_runs` in `process_metrics`."}

  - name: int_step_totals
    description: >
      One row per run that has a call, with the counts that need only its steps.
    columns:
      - *run_id
      - *source
      - {name: tool_calls, description: As in `process_metrics`.}
      - {name: tool_errors, description: As in `process_metrics`.}
      - {name: edit_calls, description: As in `process_metrics`.}
      - {name: test_runs, description: As in `process_metrics`.}
      - {name: failing_test_runs, description: As in `process_metrics`.}
      - {name: reference_lookups, description: As in `process_metrics`.}
      - {name: answer_key_reads, description: As in `process_metrics`.}
      - {name: clipped_calls, description: As in `process_metrics`.}
      - {name: label_counts, description: Each first label and its count.}
      - {name: first_edit_idx, description: The first step that edits.}
      - {name: last_edit_idx, description: The last step that edits.}
      - {name: last_test_idx, description: The last step that tests.}
      - {name: last_verify_idx, description: The last step that verifies.}
      - {name: last_build_idx, description: The last step that builds.}
