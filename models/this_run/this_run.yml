# A model named `_this_run` holds only the runs that this run of dbt recomputes. Build on the marts, not on these.
models:
  - name: runs_this_run
    description: >
      The distinct `runs` rows of the changed runs.
    columns:
      - {name: versions, description: How many different rows the run has. More than one is a conflict.}

  - name: spans_this_run
    description: >
      The keys of the spans, less those of an ingest that stopped half way. Their text stays in the plane's files,
      where `file_key` and `file_row` find it.

  - name: repeating_runs_this_run
    description: >
      Runs in which a span's id occurs more than once, as a copy or as a conflict.

  - name: distinct_spans_this_run
    description: >
      Spans, with exact copies counted once.
    columns:
      - {name: tiebreak, description: A digest that orders conflicting spans. Null where no id repeats in the run.}

  - name: calls_this_run
    description: >
      Tool calls with their text, straight from the plane's files.

  - name: commands_this_run
    description: >
      Each simple command, with what the label rules say of it and the files that it names.
    columns:
      - {name: purpose, description: "The one thing that it is for: a label, `build`, `lint`, `probe` or `submit`."}
      - {name: edits, description: "It changes a file, as its purpose or on the way."}
      - {name: waits, description: It waits on a background job.}
      - {name: reads_third_party, description: It reads third-party code.}
      - {name: enters_third_party, description: It is a `cd` into third-party code.}
      - {name: is_plain_test_script, description: It runs a test script that prints no summary of a known runner.}
      - {name: folder, description: Where a `cd` goes; `$` if that cannot be told.}
      - {name: files, description: "The files that it touches, as written, each with an action."}

  - name: steps_this_run
    description: >
      Each call and what it was for. This is the one place where a call's text is stored.
    columns:
      - {name: is_reference, description: "`reference` is among its labels."}
      - {name: is_test, description: "`test` is among its labels."}
      - {name: is_edit, description: "`edit` is among its labels."}
      - {name: is_verify, description: "`verify` is among its labels."}
      - {name: is_build, description: It runs a build.}
      - {name: is_waiting, description: It waits on a background job.}
      - {name: arguments_key, description: Equal for calls with the same tool and whole arguments; null if those are unknown.}
      - {name: result_key, description: Equal for calls with the same result.}

  - name: folder_changes_this_run
    description: >
      The `cd` commands of each call that has any.
    columns:
      - {name: changes, description: "Each `folder`, in force `since` one position `until` another. Null past 100, which are not followed."}

  - name: file_actions_this_run
    description: >
      What each step did to each file, in more detail than `step_files`.
    columns:
      - {name: position, description: "The command's position in its call; 0 for a tool."}
      - {name: via, description: "`tool` or `shell`."}
      - name: action
        description: >
          `read`, `write` (the whole file), `modify`, `touch`, `capture` (a program's output), `delete`, `rewrite` (a
          formatter, an archive or git may change it) `run` (it is the script) or `use` (some program is given it).
      - {name: full_path, description: "The path, absolute where the folder is known. Null if it cannot be told."}

  - name: created_files_this_run
    description: >
      Files that a run wrote whole before it did anything else with them.
    columns:
      - {name: idx, description: The step that wrote it.}

  - name: repeated_calls_this_run
    description: >
      Calls whose tool and whole arguments occur more than once in their run.
    columns:
      - {name: is_repeat, description: It is not the first of them.}

  - name: fix_loops_this_run
    description: >
      One row per fix loop.
    columns:
      - {name: failure_idx, description: The failing test run that it starts from.}

  - name: error_streaks_this_run
    description: >
      One row per run that has a failed call.

  - name: trusted_tests_this_run
    description: >
      One row per run that the platform tested.
    columns:
      - {name: test_runs, description: "`trusted_test_runs` in `process_metrics`."}
      - {name: failing_test_runs, description: "`failing_trusted_test_runs` in `process_metrics`."}

  - name: step_totals_this_run
    description: >
      One row per run that has a call, with the counts that need only its steps.
    columns:
      - {name: label_counts, description: Each first label and its count.}
      - {name: first_edit_idx, description: The first step that edits.}
      - {name: last_edit_idx, description: The last step that edits.}
      - {name: last_test_idx, description: The last step that tests.}
      - {name: last_verify_idx, description: The last step that verifies.}
      - {name: last_build_idx, description: The last step that builds.}

  - name: gaps_this_run
    description: >
      One row for each run and each way in which its trace hides something.
    columns:
      - {name: kind, description: One of `run_details.gaps`.}
      - {name: gravity, description: "Sorts the kinds, the gravest first."}
      - {name: reason, description: "The gap in words, with its first place."}
      - {name: remedy, description: What to do about it.}

  - name: call_order_this_run
    description: The number of each tool call within its run.

  - name: findings_this_run
    description: The built-in findings, before any is switched off.

  - name: run_counts_this_run
    description: "`process_metrics` less the count of findings."

  - name: shell_commands_this_run
    description: The new rows of `shell_commands`.

  - name: command_labels_this_run
    description: The new rows of `command_labels`.

  - name: step_files_this_run
    description: The new rows of `step_files`.

  - name: subagent_starts_this_run
    description: The new rows of `subagent_starts`.

  - name: excluded_runs_this_run
    description: The new rows of `excluded_runs`.

  - name: run_details_this_run
    description: The new rows of `run_details`.

  - name: run_messages_this_run
    description: The new rows of `run_messages`.

  - name: model_requests_this_run
    description: The new rows of `model_requests`.

  - name: edit_commands_this_run
    description: The commands of the calls that change a file, with the text that each prints or is fed.

  - name: edit_parts_this_run
    description: The new and old text of each part of an edit. `file_name` is empty unless the part names its file.

  - name: file_edits_this_run
    description: The new rows of `file_edits`.

  - name: weakenings_this_run
    description: The edits that weaken a given test or change its expected output, and how each does.

  - name: file_roles_this_run
    description: The new rows of `file_roles`.

  - name: prompts_this_run
    description: What each run was asked, as one text.

  - name: files_met_this_run
    description: Each file that a run read, ran or changed, and whether it was there before.

  - name: tool_runs_this_run
    description: Each run of a tool or checker that the task gave, with its verdict. Test runners are in `steps_this_run`.

  - name: checks_this_run
    description: Each test run, and each run of a tool or checker that the task gave, with its `outcome`.

  - name: changes_this_run
    description: Each change of a file, with the file's role and the checks around it.
    columns:
      - {name: is_by_hand, description: "The agent chose the text. It is no copy, download or program's output."}
      - {name: red_idx, description: The last failing check before it.}
      - {name: green_idx, description: The first passing check after it.}
      - {name: turns_green, description: "Both exist, and no source code changed between them."}
      - {name: follows_breakage, description: The last tool or checker before it could not run at all.}
      - {name: has_given_tools, description: The run ran a tool or a checker that its task gave it.}

  - name: failing_tests_this_run
    description: The rows of `failing_tests` for the runs that this build recomputes.

  - name: endings_this_run
    description: How each run ended, from what its harness recorded and from its last step and message.

  - name: step_signs_this_run
    description: Each run's shell commands that timed out or met a broken environment, counted.

  - name: message_signs_this_run
    description: Each run's rejected replies, compactions and corrections. A run with no messages has no row.
