# `autopilot docs` shows the macros that have a description, and no others.
macros:
  - name: labelled_calls
    description: >
      Gives each call its labels and its activity, from its kind of tool and its commands. A planning tool is `plan`.
  - name: labelled_commands
    description: >
      Applies the label rules to each simple command, in order. The first rule that holds says what the command is for.
  - name: runs_any
    description: >
      How a rule names commands: by their first words, options aside. `*` is any part of a word, `a|b` either word, and
      `...` any words.
  - name: is_test
    description: "The label `test`: the command runs a test runner or a test script."
  - name: runs_test_runner
    description: >
      The test runners that earn the label `test`, such as pytest, jest, `go test`, `cargo test` and `npm test`. To add
      one, list it under `test_runners` in `rules.yml`.
  - name: runs_test_script
    description: >
      A script or Python module whose name says that it is a test, such as `test_app.py` or `run_tests.sh`, earns the
      label `test`.
  - name: is_test_probe
    description: >
      Asking a test runner about itself, as `pytest --collect-only` does, runs no test. Its label is `explore`.
  - name: test_outcome
    description: >
      Whether a test run `passed`, `failed` or is `unknown`. It reads the output too, since a failing run that is piped
      into `tail` exits 0.
  - name: failing_summaries
    description: The summary lines with which test runners report a failure, such as pytest's `1 failed`.
  - name: passing_summaries
    description: The summary lines that report no failure, and that a run with no tests prints too.
  - name: ran_some_tests
    description: The summary lines that prove that a test ran.
  - name: ran_no_tests
    description: What runners print when they found no test. The outcome is then `unknown`.
  - name: could_not_start
    description: What is printed when a runner cannot start. The outcome is then `failed`.
  - name: is_edit
    description: >
      The label `edit`: the command is there to change files, as `sed -i`, `cat >` or a patch is. Capturing output in a
      log is no edit.
  - name: also_edits
    description: A command that does something else, and changes a file on the way, earns `edit` too.
  - name: is_explore
    description: "The label `explore`: the command reads or searches files, as `cat`, `ls` and `grep` do."
  - name: is_look_around
    description: Asking an installed tool about itself, as `pip list` or `--version` does, is `explore` too.
  - name: is_vcs
    description: "The label `vcs`: the command runs `git`, `gh`, `hg` or `jj`."
  - name: is_setup
    description: >
      The label `setup`: the command installs dependencies, makes an environment or downloads a file, as `pip install`
      and `npm ci` do.
  - name: is_verify
    description: "The label `verify`: the command runs the program under work, or inline code that tries it."
  - name: is_verify_task
    description: Having a build tool run the program, as `cargo run` and `npm start` do, is `verify` too.
  - name: is_build
    description: "The activity `build`: the command compiles or packages. Its label is `other`."
  - name: is_lint
    description: "The activity `lint`: the command lints, formats or checks types. Its label is `other`."
  - name: reads_third_party
    description: >
      The label `reference`, and `answer_key_risk`: the command reads third-party code on disk, or a path named in
      `rules.yml`.
  - name: dependency_places
    description: >
      The folders that hold third-party code, such as `node_modules` and `site-packages`. To add one, list it under
      `dependency_paths` in `rules.yml`.
  - name: prints_remote_page
    description: Printing a page from the web, as `curl` does, is `reference` too.
  - name: is_test_file
    description: Which files count as tests, for the finding `failing_test_edited`.
