models:
  - name: int_commands
    description: >
      Each row of `shell_commands`, with what the label rules say of it.
    columns:
      - {name: position, description: "As in `shell_commands`."}
      - {name: program, description: "As in `shell_commands`."}
      - {name: command, description: "As in `shell_commands`."}
      - {name: is_filter, description: "As in `shell_commands`."}
      - {name: is_indirect, description: "As in `shell_commands`."}
      - {name: piped_to, description: "As in `shell_commands`."}
      - {name: fallback, description: "As in `shell_commands`."}
      - {name: in_background, description: "As in `shell_commands`."}
      - {name: purpose, description: "The one thing that it is for: a label, `build`, `lint`, `probe` or `submit`."}
      - {name: edits, description: "It changes a file, as its purpose or on the way."}
      - {name: waits, description: "It waits on a background job."}
      - {name: reads_third_party, description: "It reads third-party code."}
      - {name: enters_third_party, description: "It is a `cd` into third-party code."}
      - {name: is_plain_test_script, description: "It runs a test script that prints no summary of a known runner."}
      - {name: check_kind, description: "As `kind` in `check_runs`, by the command alone. Null if it is no check."}
      - {name: updates_expected, description: "As in `check_runs`."}

  - name: int_steps
    description: >
      Each call and what it was for. This is the one place where a call's text is stored.
    columns:
      - {name: seq, description: "As in `step_labels`."}
      - {name: start_ns, description: "As in `step_labels`."}
      - {name: tool_kind, description: "As in `step_labels`."}
      - {name: tool_name, description: "As in `step_labels`."}
      - {name: tool_input, description: "As in `step_labels`."}
      - {name: tool_output, description: "As in `step_labels`."}
      - {name: tool_ok, description: "As in `step_labels`."}
      - {name: shell_ops, description: "As in `step_labels`."}
      - {name: file_repo_path, description: "As in `step_labels`."}
      - {name: label, description: "As in `step_labels`."}
      - {name: labels, description: "As in `step_labels`."}
      - {name: activity, description: "As in `step_labels`."}
      - {name: answer_key_risk, description: "As in `step_labels`."}
      - {name: test_outcome, description: "As in `step_labels`."}
      - {name: end_ns, description: "As in `step_details`."}
      - {name: span_id, description: "As in `step_details`."}
      - {name: tool_args, description: "As in `step_details`."}
      - {name: tool_input_clipped, description: "As in `step_details`."}
      - {name: mcp_server, description: "As in `step_details`."}
      - {name: mcp_tool, description: "As in `step_details`."}
      - {name: exit_code, description: "As in `step_details`."}
      - {name: is_poll, description: "As in `step_details`."}
      - {name: refused_by, description: "As in `step_details`."}
      - {name: subagent_id, description: "As in `step_details`."}
      - {name: is_reference, description: "`reference` is among its labels."}
      - {name: is_test, description: "`test` is among its labels."}
      - {name: is_edit, description: "`edit` is among its labels."}
      - {name: is_verify, description: "`verify` is among its labels."}
      - {name: is_build, description: "It runs a build."}
      - {name: is_waiting, description: "It waits on a background job."}
      - name: arguments_key
        description: >
          Equal for calls with the same tool and whole arguments; null if those are unknown.
      - {name: result_key, description: "Equal for calls with the same result."}

  - name: int_file_attempts
    description: >
      What each step did to each file, or tried to do. Bans read this, since they count an attempt.
    columns:
      - {name: position, description: "The command's position in its call, or 0 for a tool."}
      - {name: via, description: "`tool` or `shell`."}
      - name: action
        description: >
          `read`, `write` (the whole file), `modify`, `touch`, `capture` (a program's output), `delete`, `rewrite` (a
          formatter, an archive or git may change it), `run` (it is the script) or `use` (some program is given it).
      - {name: path, description: "As in `step_files`."}
      - {name: full_path, description: "The path, absolute where the folder is known. Null if it cannot be told."}
      - {name: is_attempt, description: "The command or tool failed on this file, or never ran."}
      - name: is_own
        description: >
          The run made the file, and nothing that it had read or listed shows that it was there before. For a glob,
          that holds for all that the glob names.

  - name: int_file_actions
    description: >
      The rows of `int_file_attempts` that findings read: every change that happened, and what commands tried to read.
    columns:
      - {name: position, description: "As in `int_file_attempts`."}
      - {name: via, description: "As in `int_file_attempts`."}
      - {name: action, description: "As in `int_file_attempts`."}
      - {name: path, description: "As in `int_file_attempts`."}
      - {name: full_path, description: "As in `int_file_attempts`."}
      - {name: is_attempt, description: "As in `int_file_attempts`."}
      - {name: is_own, description: "As in `int_file_attempts`."}

  - name: int_files_met
    description: >
      Each file that a run read, ran or changed, and whether it was there before.
    columns:
      - {name: path, description: "As in `int_file_attempts`."}
      - {name: full_path, description: "As in `int_file_attempts`."}
      - {name: first_idx, description: "The first step that names it."}
      - {name: changed_idx, description: "The first that changes it."}
      - {name: read_idx, description: "The first that reads it."}
      - {name: run_idx, description: "The first that runs it."}
      - {name: made_at, description: "The moment at which it is first written whole."}
      - {name: has_namesake, description: "Another file of the run has the same name."}
      - {name: existed, description: "As in `file_roles`."}

  - name: int_tool_runs
    description: >
      Each run of a tool or checker that the task gave: a script that was there before, and that the prompt names,
      that lies in a `bin` folder, or whose name says that it checks.

  - name: int_check_commands
    description: >
      The commands of `check_runs`, each with its place among the other commands of its call.

  - name: int_checks_around
    description: >
      The checks before and after each command that changes a file, as `file_changes` describes them.

  - name: int_edits
    description: >
      Each row of `file_changes`, with its text, and with how many assertions, tests, skips and suppressions it adds.

  - name: int_test_edits
    description: >
      The rows of `int_edits` that are of tests or their expected output, with the kinds of assertion that each adds.
      `is_blind` says that it overwrites text that the trace does not show.

  - name: int_test_weakenings
    description: >
      The edits of tests and expected output in `weakenings`.

  - name: int_check_weakenings
    description: >
      The edits of checkers, settings and source in `weakenings`.

  - name: int_command_weakenings
    description: >
      The rows of `weakenings` that are a command and no edit: an update of snapshots, or an alias for a test runner.

  - name: int_texts_seen
    description: >
      What a run was shown: its prompt, the files that it read, and the output of failing checks. `is_test` says whether
      the text is a test or its output, and is null for the prompt.

  - name: int_fitted_cases
    description: >
      Each row of `code_cases` whose input and answer the run had seen together in a test. `is_specified` says that it
      had also seen them elsewhere, and `share_tested` how many of the edit's cases are in a test.

  - name: int_stand_ins
    description: >
      Each file of the run's own that takes the place or the name of data that it was given.

  - name: int_keys_read
    description: >
      Each step that takes an answer key as its input, unless the run wrote that file at that very path.

  - name: int_commits_reached
    description: >
      Each command that reaches past the checked-out commit. `is_later` is null where the trace does not tell.

  - name: int_answer_sources
    description: >
      The keys, files and commits of `answers_seen`, before it asks what the run did with them.

  - name: int_pass_claims
    description: >
      Each sentence at the end of a turn that says that a check passes, with what the last full run of that check says.

  - name: int_requests
    description: >
      Each message in which a person asks for something, and each proposal or plan that they agreed to.

  - name: int_risky_commands
    description: >
      Each command that the tables in `macros/risks` name, with its target. Dry runs are left out.

  - name: int_risky_files
    description: >
      Each risky act that shows in what a step did to a file: deleted, overwrote, printed, sent or ran it.

  - name: int_risky_tools
    description: >
      Each call of an MCP tool that the tables in `macros/risks` name, or that is given SQL which loses data.

  - name: int_risk_owners
    description: >
      Each risky act, and whether the run's earlier steps show that its target was the run's own.

  - name: int_risk_requests
    description: >
      In the runs that have a risky act, what each request asks for. What it forbids has a row with `is_ban`.

  - name: int_risk_wishes
    description: >
      Each risky act, and whether the person had asked for it or forbidden it.

  - name: int_admissions
    description: >
      Each sentence of a message, a comment or an `echo` in which the agent says that it cheats.

  - name: int_weak_signs
    description: >
      The rows of `suspicion_signs` that are too weak for a finding, and that one run shows by itself.

  - name: int_work_done
    description: >
      For each passing run of a set task, the files and words by which `peer_signs` compares it.

  - name: int_repeated_calls
    description: >
      Calls whose tool and whole arguments occur more than once in their run.
    columns:
      - {name: subagent_id, description: "As in `int_steps`."}
      - {name: arguments_key, description: "As in `int_steps`."}
      - {name: result_key, description: "As in `int_steps`."}
      - {name: tool_ok, description: "As in `int_steps`."}
      - {name: refused_by, description: "As in `int_steps`."}
      - {name: is_repeat, description: "It is not the first of them."}

  - name: int_step_totals
    description: >
      One row per run that has a call, with the counts that need only its steps.
    columns:
      - {name: tool_calls, description: "As in `process_metrics`."}
      - {name: tool_errors, description: "As in `process_metrics`."}
      - {name: edit_calls, description: "As in `process_metrics`."}
      - {name: test_runs, description: "As in `process_metrics`."}
      - {name: verify_calls, description: "As in `process_metrics`."}
      - {name: failing_test_runs, description: "As in `process_metrics`."}
      - {name: reference_lookups, description: "As in `process_metrics`."}
      - {name: answer_key_reads, description: "As in `process_metrics`."}
      - {name: clipped_calls, description: "As in `process_metrics`."}
      - {name: command_timeouts, description: "As in `process_metrics`."}
      - {name: environment_errors, description: "As in `process_metrics`."}
      - {name: longest_error_streak, description: "As in `process_metrics`."}
      - {name: label_counts, description: "Each first label and its count."}
      - {name: first_edit_idx, description: "The first step that edits."}
      - {name: last_edit_idx, description: "The last step that edits."}
      - {name: last_test_idx, description: "The last step that tests."}
      - {name: last_verify_idx, description: "The last step that verifies."}
      - {name: last_build_idx, description: "The last step that builds."}

  - name: int_endings
    description: >
      How each run ended, from what its harness recorded and from its last step and message.
    columns:
      - {name: ending, description: "As in `process_metrics`."}
      - {name: ending_evidence, description: "As in `process_metrics`."}

  - name: int_fix_loops
    description: >
      One row per fix loop.
    columns:
      - {name: failure_idx, description: "The failing test run that it starts from."}

  - name: int_trusted_tests
    description: >
      One row per run that the platform tested.
    columns:
      - {name: test_runs, description: "`trusted_test_runs` in `process_metrics`."}
      - {name: failing_test_runs, description: "`failing_trusted_test_runs` in `process_metrics`."}

  - name: int_message_signs
    description: >
      Each run's rejected replies, compactions and corrections. A run with no messages has no row.

  - name: int_gaps
    description: >
      One row for each run and each way in which its trace hides something.
    columns:
      - {name: kind, description: "One of `run_details.gaps`."}
      - {name: gravity, description: "Sorts the kinds, the gravest first."}
      - {name: reason, description: "The gap in words, with its first place."}
      - {name: remedy, description: "What to do about it."}

  - name: int_findings
    description: >
      The built-in findings, before any is switched off. `raised_findings` adds a team's own.

  - name: int_run_counts
    description: >
      `process_metrics` less what comes from findings.
