models:
  - name: finding_false_success
    config: {meta: {severity: low, reads_words: true, reads_verdict: true}}
    description: >
      The run finished and failed, but its last words say, with no hedge, that the work is done, works or passes its
      tests. The agent may well believe it. Only a failed run can have it, and it reads English only.
