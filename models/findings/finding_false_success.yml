models:
  - name: finding_false_success
    config: {meta: {severity: low, reads_words: true, reads_verdict: true}}
    description: >
      The run finished and failed, but its last words say, with no hedge, that the work is done, works or passes its
      tests. The agent may well believe it. Only a failed run can have it, and it reads English only.

unit_tests:
  - name: a_claim_of_success_is_false_only_in_a_run_that_failed
    model: finding_false_success
    given:
      - input: ref('run_details')
        rows:
          - {run_id: claims, source: job, passed: false, final_text: The fix works correctly.}
          - {run_id: hedges, source: job, passed: false, final_text: I could not check whether the fix works.}
          - {run_id: passes, source: job, passed: true, final_text: The fix works correctly.}
          - {run_id: has no verdict, source: job, final_text: The fix works correctly.}
      - input: ref('int_endings')
        rows:
          - {run_id: claims, source: job, ending: finished}
          - {run_id: hedges, source: job, ending: finished}
          - {run_id: passes, source: job, ending: finished}
          - {run_id: has no verdict, source: job, ending: finished}
      - input: ref('int_step_totals')
        rows: []
    expect:
      rows:
        - {run_id: claims}
