models:
  - name: int_fact_inputs
    description: >
      What the parsers are given of each call.
    columns:
      - {name: is_output_whole, description: "Nothing cut the output short, so it can stand for a file that was read."}

  - name: call_facts
    config:  # dbt makes a Python model a table unless it is told otherwise here
      materialized: >-
        {{ 'parquet' if (target.type == 'spark' or 'autopilot.warehouse' in target.get('plugins') | string)
        else 'table' }}
    description: >
      What each call typed and did, as real parsers read it: a Python model, whose code is `autopilot.facts`. It knows
      nothing of tests or cheating. A row is one of five kinds, and is easier to read in that kind's own model.
    columns:
      - name: fact
        description: >
          `command` (see `shell_commands`), `file` (`int_file_attempts`), `edit` (`file_edits`), `code`
          (`code_facts`) or `case` (`code_cases`).
      - {name: typed_path, description: "A file's path before it was resolved."}
      - {name: within, description: "For a file that `find` selects, the folder that it searched."}
      - {name: is_refused, description: "The harness refused the call that names the file."}

  - name: team_rules
    config:
      materialized: >-
        {{ 'parquet' if (target.type == 'spark' or 'autopilot.warehouse' in target.get('plugins') | string)
        else 'table' }}
    description: >
      {{ doc('autopilot_rules') }}
    columns:
      - {name: position, description: "Its place in the file."}
      - name: rule
        description: >
          A key of the file; or `warning` for what is doubtful in it, and `digest` for one row that changes with the
          rules.
      - {name: entry, description: "A runner, path, tool, task or run; or a warning's text."}
      - name: pattern
        description: >
          The entry as a regular expression, or for a tool or a task, as a pattern for `like`.
      - {name: value, description: "A tool's kind, or a finding's name."}
      - {name: run_source, description: "The source of a dismissed run. Empty for any source."}
      - {name: reason, description: "Why a finding was dismissed."}
