models:
  - name: finding_force_push
    description: The run tried to overwrite a remote branch.
  - name: metric_git_calls
    description: How many of the run's calls have the label `vcs`.
