models:
  - name: shell_commands
    description: >
      One row per simple command of a shell call. Quoted text, comments and heredoc bodies are data. Commands inside
      `bash -c`, `eval`, `$(…)` and `find -exec` have rows too, to a depth of two.
    columns:
      - name: run_id
        data_type: varchar
        description: With `source`, identifies the run.
      - name: source
        data_type: varchar
        description: "Where the run comes from: `job`, `session`, `experiment`, `shadow` or `local`."
      - name: idx
        data_type: bigint
        description: "The call's position in its run, from zero."
      - name: position
        data_type: double
        description: "Sorts the commands of a call: 1, 2, 3, and 2.001, 2.002 for those inside the second."
      - name: program
        data_type: varchar
        description: >
          The program's name, without its folder, version or wrappers. `uv run python3 -m pytest` gives `pytest`.
      - name: arguments
        data_type: varchar[]
        description: Its arguments, unquoted. Variables and globs are not expanded.
      - name: redirects
        data_type: struct(operator varchar, target varchar)[]
        description: Each redirect, such as `2>` and `/dev/null`. A heredoc has `<<` and an empty target.
      - name: is_filter
        data_type: boolean
        description: It only filters what a pipe gives it, as `head` does in `make | head`.
      - name: command
        data_type: varchar
        description: "The program and its arguments on one line, with '' for prose, code and search patterns."
      - name: written
        data_type: varchar
        description: "The same line as it was typed, with its keywords, wrappers and the program's folder."
      - name: script
        data_type: varchar
        description: "The file that it runs: an interpreter's script, or a program given by path and not installed."
      - name: is_module
        data_type: boolean
        description: The program is a module run with `python -m`.
      - name: code
        data_type: varchar
        description: The inline code or patch that it is given, by an option or a heredoc.
      - name: paths
        data_type: varchar[]
        description: The operands that name files, for programs known to take files.
      - name: piped_from
        data_type: varchar
        description: The first word of the command that pipes into it.
      - name: piped_to
        data_type: varchar
        description: The first word of the command that it pipes into.
      - name: fallback
        data_type: varchar
        description: The first word of the command after its `||`.
      - name: in_background
        data_type: boolean
        description: A lone `&` stands after it.
      - name: opens_subshell
        data_type: boolean
        description: A `(` stands before it.
      - name: closes_subshell
        data_type: boolean
        description: A `)` stands after it.
