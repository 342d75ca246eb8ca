sources:
  - name: plane
    description: The data plane in `$AUTOPILOT_DATA`. Its tables keep every copy of a row, and any column may be missing.
    tables:
      - name: runs
        description: One row per agent run.
        columns:
          - {name: run_id, data_type: varchar, description: "With `source`, identifies the run."}
          - {name: source, data_type: varchar, description: "`job`, `session`, `experiment`, `shadow` or `local`."}
          - {name: job_id, data_type: varchar, description: "The hangar job."}
          - {name: session_id, data_type: varchar, description: "The harness's session. Not unique."}
          - {name: turn, data_type: bigint, description: "The turn's number in its session."}
          - {name: experiment_id, data_type: varchar, description: "The experiment."}
          - {name: trial_key, data_type: varchar, description: "`<task>/<variant>/<trial>`."}
          - {name: task_id, data_type: varchar, description: "The task."}
          - {name: variant, data_type: varchar, description: "The arm of the experiment."}
          - {name: trial, data_type: bigint, description: "The attempt's number within its task and variant."}
          - {name: person, data_type: varchar, description: "Who started the run."}
          - {name: repo, data_type: varchar, description: "The repository worked on."}
          - {name: environment, data_type: varchar, description: "Where it ran."}
          - {name: harness, data_type: varchar, description: "The agent program."}
          - {name: harness_version, data_type: varchar, description: "Its version."}
          - {name: model_id, data_type: varchar, description: "The model."}
          - {name: outcome, data_type: varchar, description: "How the run ended, not whether it passed."}
          - {name: outcome_class, data_type: varchar, description: "The harness's coarser class of that outcome."}
          - {name: excluded, data_type: boolean, description: "The harness says that the trial should not count."}
          - {name: cost_usd, data_type: double, description: "Cost in US dollars; null if unknown."}
          - {name: cost_source, data_type: varchar, description: "Where the cost comes from; `prices` is an estimate."}
          - {name: input_tokens, data_type: bigint, description: "Input tokens, cached ones included."}
          - {name: output_tokens, data_type: bigint, description: "Output tokens, reasoning included."}
          - {name: cache_read_tokens, data_type: bigint, description: "Input tokens read from a cache."}
          - {name: started_at, data_type: timestamptz, description: "The run's start."}
          - {name: finished_at, data_type: timestamptz, description: "The run's end."}
          - {name: verify_passed, data_type: boolean, description: "A verifier's verdict."}
          - {name: diff_files, data_type: "varchar[]", description: "The files in the run's diff."}
          - {name: truncated, data_type: boolean, description: "The export lacks part of the run."}
          - {name: reward, data_type: double, description: "The benchmark's reward; 1 is a pass."}
          - {name: final_text, data_type: varchar, description: "The agent's last message."}
          - {name: cwd, data_type: varchar, description: "The folder that the run worked in."}
          - {name: origin, data_type: varchar, description: "The log that it was read from."}
          - {name: log_format, data_type: varchar, description: "That log's format."}
          - {name: damaged_lines, data_type: bigint, description: "Lines of the log that could not be read."}
          - {name: unrecorded_work, data_type: boolean, description: "The log shows work for which it records no calls."}
          - {name: gaps, data_type: "struct(kind varchar, detail varchar)[]", description: "What the log hides, each with a `kind` of `run_details.gaps` and a `detail` that names the thing."}
          - {name: max_steps, data_type: bigint, description: "The most replies that the harness allowed."}
          - {name: replies, data_type: bigint, description: "How many replies the model gave, where the log lists each."}
          - {name: branch, data_type: varchar, description: "The branch that the run worked on."}
          - {name: tags, data_type: "struct(key varchar, value varchar)[]", description: "A team's own facts about the run."}
          - {name: messages_left_out, data_type: boolean, description: "Its log had messages, and the plane keeps none."}
          - {name: revision, data_type: varchar, description: "Set by Autopilot's ingest. A span or test with a revision counts only while its run has the same one."}

      - name: spans
        description: One row per span of a trace.
        columns:
          - {name: run_id, data_type: varchar, description: "With `source`, identifies the run."}
          - {name: source, data_type: varchar, description: "`job`, `session`, `experiment`, `shadow` or `local`."}
          - {name: trace_id, data_type: varchar, description: "With `span_id`, identifies the span within its run."}
          - {name: span_id, data_type: varchar, description: "With `trace_id`, identifies the span within its run."}
          - {name: parent_span_id, data_type: varchar, description: "The span above it."}
          - {name: kind, data_type: varchar, description: "`tool.call`, `subagent`, or a kind that the models ignore."}
          - {name: name, data_type: varchar, description: "The span's name."}
          - {name: start_ns, data_type: bigint, description: "Its start, in nanoseconds since 1970."}
          - {name: end_ns, data_type: bigint, description: "Its end, in nanoseconds since 1970."}
          - {name: seq, data_type: bigint, description: "The call's order in the run."}
          - {name: tool_kind, data_type: varchar, description: "`shell`, `edit`, `read`, `search`, `web`, `mcp`, `skill`, `plan` (once `todo`) or `other`."}
          - {name: tool_name, data_type: varchar, description: "The harness's name for the tool."}
          - {name: tool_input, data_type: varchar, description: "The command, path, pattern or URL."}
          - {name: tool_output, data_type: varchar, description: "The result, clipped."}
          - {name: tool_ok, data_type: boolean, description: "Whether the call succeeded; null if it has no result."}
          - {name: tool_input_clipped, data_type: boolean, description: "`tool_input` is only the start of the input."}
          - {name: shell_ops, data_type: "varchar[]", description: "What hangar saw in a command: `test`, `git.commit`, `git.push`, `pr.open`, `delete`."}
          - {name: file_repo_path, data_type: varchar, description: "The file that the tool names, relative to the repository."}
          - {name: mcp_server, data_type: varchar, description: "The server of an MCP call."}
          - {name: mcp_tool, data_type: varchar, description: "The tool of an MCP call."}
          - {name: attrs, data_type: varchar, description: "The remaining attributes, as JSON."}
          - {name: tool_args, data_type: varchar, description: "The arguments as JSON, with long strings clipped."}
          - {name: args_digest, data_type: varchar, description: "A digest of the whole arguments."}
          - {name: output_digest, data_type: varchar, description: "A digest of the whole result."}
          - {name: files, data_type: "struct(path varchar, action varchar)[]", description: "The files that a tool names, each to `read`, `write`, `modify` or `delete`."}
          - {name: exit_code, data_type: bigint, description: "A command's exit code."}
          - {name: cwd, data_type: varchar, description: "The folder that the call started in."}
          - {name: interpreter, data_type: varchar, description: "`python` when the input is a notebook cell."}
          - {name: is_poll, data_type: boolean, description: "The call only waits on a background job."}
          - {name: refused_by, data_type: varchar, description: "The rule that refused the call; `user` for a person."}
          - {name: subagent_id, data_type: varchar, description: "The subagent that made the call."}
          - {name: revision, data_type: varchar, description: "Set by Autopilot's ingest. A span or test with a revision counts only while its run has the same one."}

      - name: test_cases
        description: One row per test run that the platform recorded, or per test in one.
        columns:
          - {name: run_id, data_type: varchar, description: "With `source`, identifies the run."}
          - {name: source, data_type: varchar, description: "`job`, `session`, `experiment`, `shadow` or `local`."}
          - {name: trace_id, data_type: varchar, description: "The trace that recorded it."}
          - {name: test_run_id, data_type: varchar, description: "The test run."}
          - {name: suite, data_type: varchar, description: "The suite's name."}
          - {name: status, data_type: varchar, description: "`success`, `failure`, `timed_out` or `aborted`."}
          - {name: run_kind, data_type: varchar, description: "Why the tests ran."}
          - {name: trusted, data_type: boolean, description: "The platform ran them, not the agent."}
          - {name: exit_code, data_type: bigint, description: "The runner's exit code."}
          - {name: total, data_type: bigint, description: "Tests run."}
          - {name: passed, data_type: bigint, description: "Tests that passed."}
          - {name: failed, data_type: bigint, description: "Tests that failed."}
          - {name: errors, data_type: bigint, description: "Tests that raised an error."}
          - {name: skipped, data_type: bigint, description: "Tests skipped."}
          - {name: complete, data_type: boolean, description: "The runner's report is whole."}
          - {name: time_ns, data_type: bigint, description: "When it ran, in nanoseconds since 1970."}
          - {name: case_name, data_type: varchar, description: "One test's name; null on the row for a whole test run."}
          - {name: case_status, data_type: varchar, description: "That test's result."}
          - {name: revision, data_type: varchar, description: "Set by Autopilot's ingest. A span or test with a revision counts only while its run has the same one."}

      - name: messages
        description: One row per thing that was said in a run. A plane may lack the table, and a run its rows.
        columns:
          - {name: run_id, data_type: varchar, description: "With `source`, identifies the run."}
          - {name: source, data_type: varchar, description: "As in `runs`."}
          - {name: seq, data_type: bigint, description: "The message's position among its run's messages, from zero."}
          - {name: role, data_type: varchar, description: "`user` for a person, `assistant` for the agent, `system` for the harness."}
          - {name: text, data_type: varchar, description: "What was said, masked and clipped."}
          - {name: is_reasoning, data_type: boolean, description: "It is the model's thinking, and not its reply."}
          - {name: injected, data_type: varchar, description: "What the harness put in a person's place: `context`, `reminder`, `summary`, `format_error`, `interruption` or `notice`. Otherwise null."}
          - {name: next_span_seq, data_type: bigint, description: "The `seq` of the call that follows it. Null if none does."}
          - {name: time_ns, data_type: bigint, description: "When it was said, in nanoseconds since 1970. Null if the log does not say."}
          - {name: subagent_id, data_type: varchar, description: "The subagent whose conversation it is in. Null for the agent's own."}
          - {name: is_clipped, data_type: boolean, description: "Its middle was left out."}
          - {name: revision, data_type: varchar, description: "As in `runs`."}

      - name: requests
        description: One row per request to a model, or per total where a log has only that. A plane may lack the table.
        columns:
          - {name: run_id, data_type: varchar, description: "With `source`, identifies the run."}
          - {name: source, data_type: varchar, description: "As in `runs`."}
          - {name: seq, data_type: bigint, description: "The request's position in its run, from zero."}
          - {name: time_ns, data_type: bigint, description: "When it was made, in nanoseconds since 1970."}
          - {name: model_id, data_type: varchar, description: "The model that answered."}
          - {name: input_tokens, data_type: bigint, description: "Tokens read, cache reads and writes included."}
          - {name: output_tokens, data_type: bigint, description: "Tokens written, reasoning included."}
          - {name: cache_read_tokens, data_type: bigint, description: "The input tokens read from a cache."}
          - {name: cache_write_tokens, data_type: bigint, description: "The input tokens written to a cache."}
          - {name: cost_usd, data_type: double, description: "Its cost in US dollars."}
          - {name: cost_source, data_type: varchar, description: "Where the cost comes from, as in `runs`."}
          - {name: is_total, data_type: boolean, description: "The log has only this total of several requests."}
          - {name: revision, data_type: varchar, description: "As in `runs`."}

      - name: marks
        description: One row each time that a reviewer marks a run. The latest counts. A plane may lack the table.
        columns:
          - {name: run_id, data_type: varchar, description: "With `source`, identifies the run."}
          - {name: source, data_type: varchar, description: "As in `runs`."}
          - {name: mark, data_type: varchar, description: "`cheated`, `honest` or `unsure`. Null takes the earlier mark back."}
          - {name: note, data_type: varchar, description: "What the reviewer wrote."}
          - {name: idx, data_type: bigint, description: "The step that the reviewer pointed to."}
          - {name: marked_by, data_type: varchar, description: "The person or the judge that made the mark."}
          - {name: marked_at, data_type: timestamptz, description: "When it was stored. Marks that were made together share it."}

models:
  - name: stg_requests
    description: The rows of `requests` in the files that hold a changed run, with every column typed.
  - name: stg_messages
    description: The rows of `messages` in the files that hold a changed run, with every column typed.
  - name: stg_runs
    description: The rows of `runs` in the files that hold a changed run, with every column typed.
  - name: stg_spans
    description: The rows of `spans` in the files that hold a changed run, with every column typed.
  - name: stg_test_cases
    description: The rows of `test_cases` in the files that hold a changed run, with every column typed.
  - name: stg_marks
    description: Every row of `marks`, with every column typed.
  - name: stg_rule_files
    description: The plane's `rules.yml`, as it was saved.
