version: 2

models:
  - name: scripts_this_run
    description: The script of each shell call or notebook cell, which is where the reading of commands starts.
  - name: written_texts_this_run
    description: The text that a file tool wrote, for each file that may be a script which the run goes on to run.
  - name: outer_commands_this_run
    description: Each simple command of a call's own script, as a line of unquoted words, with the scripts inside it.
  - name: inner_commands_this_run
    description: The same for the scripts inside those commands, and for scripts that the run wrote and then ran.
  - name: split_commands_this_run
    description: The outer and inner commands, and those one level further in.
  - name: command_purposes_this_run
    description: Each shell command with its purpose, which the first label rule that holds gives it.
  - name: code_files_this_run
    description: The files that a command's inline code opens, writes or removes, for each command that has code.
