models:
  - name: built_in_findings
    description: The built-in findings of every run, before any is switched off. `run_findings` adds a team's own.
  - name: run_counts
    description: "`process_metrics` less what comes from findings."
