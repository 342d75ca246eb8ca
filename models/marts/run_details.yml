models:
  - name: run_details
    description: >
      One row per run, excluded runs too: what it was and how it ended.
    columns:
      - name: run_id
        data_type: varchar
        description: With `source`, identifies the run.
      - name: source
        data_type: varchar
        description: "Where the run comes from: `job`, `session`, `experiment`, `shadow` or `local`."
      - name: session_id
        data_type: varchar
        description: "The harness's session. Not unique."
      - name: experiment_id
        data_type: varchar
        description: The experiment that the run is a trial of.
      - name: task_id
        data_type: varchar
        description: The task.
      - name: variant
        data_type: varchar
        description: The arm of the experiment.
      - name: trial
        data_type: bigint
        description: "The attempt's number within its task and variant."
      - name: harness
        data_type: varchar
        description: The agent program.
      - name: harness_version
        data_type: varchar
        description: Its version.
      - name: model_id
        data_type: varchar
        description: The model.
      - name: outcome
        data_type: varchar
        description: >
          How the run ended, not whether it passed: `completed`, `failed`, `timeout`, or a harness's own word.
      - name: excluded
        data_type: boolean
        description: The harness itself says that the trial should not count.
      - name: reward
        data_type: double
        description: "The benchmark's reward."
      - name: final_text
        data_type: varchar
        description: "The agent's last message."
      - name: cwd
        data_type: varchar
        description: The folder that the run worked in.
      - name: origin
        data_type: varchar
        description: The log that it was read from.
      - name: log_format
        data_type: varchar
        description: "That log's format."
      - name: started_at
        data_type: timestamptz
        description: "The run's start."
      - name: finished_at
        data_type: timestamptz
        description: "The run's end."
      - name: damaged_lines
        data_type: bigint
        description: Lines of the log that could not be read.
      - name: unrecorded_work
        data_type: boolean
        description: The log shows work for which it records no calls.
      - name: passed
        data_type: boolean
        description: "The reward is 1 or more; with no reward, the verifier's verdict; with neither, null."
      - name: charged_tokens
        data_type: bigint
        description: Input tokens less cache reads, plus output tokens; null if unknown.
      - name: exclusion
        data_type: varchar
        description: >
          Why the run counts in no mean and passes no gate: its reason in `excluded_runs`, or `excluded by the harness`.
          Null if it counts.
