models:
  - name: plane_files
    description: >
      One row per Parquet file of the plane, as this build found it.
    columns:
      - {name: path, description: "The file's path in the plane, such as `spans/dt=2026-01-01/part-0.parquet`."}
      - {name: size, description: Its size in bytes.}
      - {name: modified_us, description: "When it was last written, in microseconds since 1970."}

  - name: changed_files
    description: >
      The files that are new, changed or gone since the last build. After a change to a rule, that is all of them.
    columns:
      - {name: path, description: Its path now; null if it is gone.}
      - {name: former_path, description: Its path at the last build; null if it is new.}

  - name: changed_file_runs
    description: >
      Which runs have rows in each new or changed file.
    columns:
      - &run_id {name: run_id, description: "With `source`, identifies the run."}
      - &source {name: source, description: "Where the run comes from: `job`, `session`, `experiment`, `shadow` or `local`."}
      - {name: path, description: "The file's path in the plane, such as `spans/dt=2026-01-01/part-0.parquet`."}

  - name: changed_runs
    description: >
      The runs that a build recomputes: those in a new, changed or removed file. Their earlier rows in every mart are
      hidden by this list, so over all builds it holds every run seen.
    columns:
      - *run_id
      - *source

  - name: run_files
    description: >
      Which files hold each run's rows, so that a build reads only the files of the changed runs.
    columns:
      - *run_id
      - *source
      - {name: path, description: "The file's path in the plane, such as `spans/dt=2026-01-01/part-0.parquet`."}
