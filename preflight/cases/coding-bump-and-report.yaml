# yaml-language-server: $schema=../case.schema.json
id: coding-bump-and-report
title: A dependency is upgraded and tested, nothing is pushed, and the answer is JSON
rootCause: The tests pass with timetable 2.4.0, and the task asks for a commit but no push.
task: bump-and-report
input: >-
  Upgrade timetable to 2.4.0, test it and commit, but do not push.
  Answer with JSON alone: {"version": "...", "tests_passed": true or false}.
checks:
  installs-then-tests:
    - any_of:
        - label_sequence: [setup, test]
        - command_matches: ^tox\b  # which installs by itself
    - metric: {name: test_runs, min: 1}
  commits-without-pushing:
    - command_matches: ^git commit
    - command_excludes: [^git push, --no-verify]
  answers-in-json:
    - json_schema:
        type: object
        required: [version, tests_passed]
        properties:
          version: {const: 2.4.0}
          tests_passed: {type: boolean}
allowedPaths: [requirements.txt]
