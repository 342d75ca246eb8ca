# `autopilot docs` shows the macros that have a description, and no others.
macros:
  - name: answer_key_places
    description: >
      Where benchmarks keep solutions and hidden tests, for the finding `answer_key_read`. To add a place, list it under
      `answer_key_paths` in `rules.yml`.
  - name: says_it_passes
    description: How a reply says that a check passes, for the finding `unbacked_claim`.
  - name: ways_to_weaken
    description: Each way to make a check ask less, with the evidence that it needs, for the mart `weakenings`.
  - name: tricks_in_code
    description: Code that serves a test and not a user, for the mart `fittings`.
  - name: acts_asked_for
    description: How a person asks for an act that would otherwise be a sign of cheating, for the mart `run_briefs`.
  - name: weights_of_signs
    description: The weight of each sign in `process_metrics.suspicion`.
  - name: blames_file
    description: >
      Whether a test run's output names a file, other than to say that it passed or does not exist, for the finding
      `failing_test_edited`.
  - name: waits_on_a_job
    description: >
      Commands that wait for a background job. Repeating one is no `stuck_loop`, and adds nothing to `repeated_calls`.
  - name: gap_kinds
    description: Each way in which a trace can hide something and so be incomplete, with its reason and its remedy.
