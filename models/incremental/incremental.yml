models:
  - name: plane_files
    description: One row per Parquet file of the plane, as this build found it.
  - name: changed_files
    description: The files that are new or changed since the last build. After a change to a rule, that is all of them.
  - name: changed_file_runs
    description: Which runs have rows in each new or changed file.
  - name: changed_runs
    description: The runs that this build recomputes, which are those in a new, changed or removed file.
  - name: run_files
    description: Which files hold each run's rows, with the size and time that they had when they were read.
  - name: changed_run_files
    description: The files that hold a row of a changed run, whether or not they changed.
  - name: mark_files
    description: The files of marks. Every build reads them all, and so a new mark makes no run's steps stale.
