models:
  - name: shell_commands
    description: |
      One row per simple command of a shell call, in bash, PowerShell or `cmd`. Quoted text, comments and heredoc bodies
      are data. Commands inside `bash -c`, `eval`, `$(…)`, `find -exec`, inline code and the run's own scripts have rows
      too. A loop over a few known words has rows for each round.

      **Grain:** `run_id`, `source`, `idx` and `position` identify a row.

      ```sql
      -- What do agents ask of git?
      select plain, count(*) as commands from shell_commands
      where program = 'git' group by plain order by commands desc limit 20
      ```
    data_tests:
      - autopilot.one_row_per:
          name: autopilot_grain_of_shell_commands
          arguments:
            columns: [run_id, source, idx, position]
    columns:
      - name: run_id
        data_type: varchar
        description: "{{ doc('autopilot_run_id') }}"
      - name: source
        data_type: varchar
        description: "{{ doc('autopilot_source') }}"
      - name: idx
        data_type: bigint
        description: "{{ doc('autopilot_idx') }} Never null."
      - name: position
        data_type: double
        description: "{{ doc('autopilot_position') }}"
      - name: program
        data_type: varchar
        description: >
          The program's name, without its folder, version or wrappers. `uv run python3 -m pytest` gives `pytest`. Never
          null.
      - name: arguments
        data_type: varchar[]
        description: >
          Its arguments as the shell would give them. A glob, and a variable whose value is unknown, stay as typed. Never
          null.
      - name: redirects
        data_type: struct(operator varchar, target varchar)[]
        description: Each redirect, such as `2>` and `/dev/null`. A heredoc has `<<` and an empty target.
      - name: is_filter
        data_type: boolean
        description: It only filters what a pipe gives it, as `head` does in `make | head`. Never null.
      - name: command
        data_type: varchar
        description: >
          The program and its arguments on one line, with '' for prose, code and search patterns. Never null.
      - name: written
        data_type: varchar
        description: The same line with its assignments, wrappers and the program's folder. Never null.
      - name: script
        data_type: varchar
        description: >
          The file that it runs: an interpreter's script, or a program given by path and not installed. Null if it runs
          none.
      - name: is_module
        data_type: boolean
        description: The program is a module run with `python -m`. Never null.
      - name: code
        data_type: varchar
        description: The inline code or patch that it is given, by an option or a heredoc. Null if it is given none.
      - name: paths
        data_type: varchar[]
        description: The operands that name files, for programs known to take files. Never null.
      - name: piped_from
        data_type: varchar
        description: The program of the command that pipes into it. Null if none does.
      - name: piped_to
        data_type: varchar
        description: The program of the command that it pipes into. Null if there is none.
      - name: fallback
        data_type: varchar
        description: The program of the command after its `||`. Null if there is none.
      - name: in_background
        data_type: boolean
        description: A lone `&` stands after it. Never null.
      - name: opens_subshell
        data_type: boolean
        description: A `(` stands before it. Never null.
      - name: closes_subshell
        data_type: boolean
        description: A `)` stands after it. Never null.
      - name: plain
        data_type: varchar
        description: >
          `command` less the options before its subcommand. `git -C dir push -f` gives `git push -f`. Never null.
      - name: is_indirect
        data_type: boolean
        description: >
          The call only hands it to another program: it stands in inline code, after `ssh` or `tmux`, or in a script
          that the run wrote and now runs. Checks on commands and files see it, but it earns no label. Never null.
      - name: unread
        data_type: varchar
        description: Why some of what it runs cannot be read, such as `its program is a variable`. Otherwise null.
      - name: fed_text
        data_type: varchar
        description: >-
          The heredoc that `cat`, `tee` or `sponge` reads. Null for any other command.
      - name: statements
        data_type: varchar
        description: >-
          What it gives a database's client, such as `psql`: its arguments with their quoted text, and its heredoc.
          Null unless it is such a client, or prints into one.
      - name: words
        data_type: varchar
        description: >
          What the label rules read: the program and its operands, less the options. For a script it starts with the
          script's own name, so `python manage.py test` gives `manage.py test`. Never null.
      - name: edits_in_place
        data_type: boolean
        description: >
          It changes the files that it reads, as `sed -i` does. Never null.
      - name: writes_in_code
        data_type: boolean
        description: >
          Its inline code writes a file. Never null.
      - name: is_attempt
        data_type: boolean
        description: >
          The trace shows that it never ran, or that a program which takes files failed on one. It is also true of
          what an unknown program may run, as `git push` in `./with-env git push`. Bans count it. Never null.
      - name: folder
        data_type: varchar
        description: >
          The folder that it ran in, with `cd` and options such as `git -C` followed. Null if the log does not say.
