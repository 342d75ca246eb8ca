name: Autopilot Preflight
description: Runs an agent on its cases before and after a change to its instructions, and reports one verdict.

inputs:
  runner:
    description: The agent to run. It is a preset, or a runner in suite.yaml.
    required: true
  baseline:
    description: The git ref to compare with, which also supplies the suite.
    default: ${{ github.event.pull_request.base.sha }}
  root:
    description: The suite's folder.
    default: preflight
  case:
    description: The id of the one case to run. By default, all of them run.
    default: ""
  trials:
    description: The number of trials of each case, on each side.
    default: "1"
  jobs:
    description: The number of trials that run at once.
    default: "1"
  max-cost:
    description: No trial starts once this many US dollars are spent.
    default: ""
  fail-if:
    description: Rules on the comparison, one on each line.
    default: ""
  allow-inconclusive:
    description: With true, the rules decide even on little evidence, such as fewer than five cases.
    default: "false"
  strict:
    description: With true, any warning fails the job.
    default: "false"
  skip-unchanged:
    description: With true, no trial runs and the job passes when none of the agent's files has changed.
    default: "false"
  comment:
    description: With true, the verdict is also a comment on the pull request. That needs the right to write to it.
    default: "true"
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}
  name:
    description: Names the report's artifact and the comment. Each use in a pull request needs its own.
    default: preflight

outputs:
  status:
    description: The command's exit code. It is 0 for a pass, 1 for a failure and 2 for bad input.
    value: ${{ steps.try.outputs.status }}
  report-url:
    description: Where to download the report.
    value: ${{ steps.upload.outputs.artifact-url }}

# Inputs reach a script only as variables. An expression inside `run` would be read as code.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - id: install
      name: Install Autopilot
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # With -I, no module of the checked-out branch is imported.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/autopilot"
        "$RUNNER_TEMP/autopilot/bin/python" -I -m pip install --quiet \
          --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"

    - id: restore
      name: Restore finished trials
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/autopilot-planes/${{ inputs.name }}
        key: autopilot/${{ inputs.name }}/${{ inputs.baseline }}/${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: autopilot/${{ inputs.name }}/${{ inputs.baseline }}/

    - id: try
      name: Run the trials
      shell: bash
      env:
        INPUT_RUNNER: ${{ inputs.runner }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_ROOT: ${{ inputs.root }}
        INPUT_CASE: ${{ inputs.case }}
        INPUT_TRIALS: ${{ inputs.trials }}
        INPUT_JOBS: ${{ inputs.jobs }}
        INPUT_MAX_COST: ${{ inputs.max-cost }}
        INPUT_FAIL_IF: ${{ inputs.fail-if }}
        INPUT_ALLOW_INCONCLUSIVE: ${{ inputs.allow-inconclusive }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_SKIP_UNCHANGED: ${{ inputs.skip-unchanged }}
        INPUT_NAME: ${{ inputs.name }}
      run: |
        results=$(mktemp -d "$RUNNER_TEMP/preflight.XXXXXX")
        options=(--runner="$INPUT_RUNNER" --baseline="$INPUT_BASELINE" --root="$INPUT_ROOT")
        options+=(--trials="$INPUT_TRIALS" --jobs="$INPUT_JOBS" --format=markdown --report="$results/report.html")
        options+=(--data="$RUNNER_TEMP/autopilot-planes/$INPUT_NAME")
        if [[ $INPUT_CASE ]]; then options+=(--case="$INPUT_CASE"); else options+=(--all); fi
        if [[ $INPUT_MAX_COST ]]; then options+=(--max-cost="$INPUT_MAX_COST"); fi
        if [[ $INPUT_SKIP_UNCHANGED == [Tt][Rr][Uu][Ee] ]]; then options+=(--skip-unchanged); fi
        if [[ $INPUT_STRICT == [Tt][Rr][Uu][Ee] ]]; then options+=(--strict); fi
        if [[ $INPUT_ALLOW_INCONCLUSIVE == [Tt][Rr][Uu][Ee] ]]; then options+=(--allow-inconclusive); fi
        while IFS= read -r rule; do
          if [[ $rule == *[![:space:]]* ]]; then options+=(--fail-if="$rule"); fi
        done <<<"$INPUT_FAIL_IF"

        status=0
        "$RUNNER_TEMP/autopilot/bin/autopilot" preflight try "${options[@]}" \
          >"$results/verdict.md" 2>"$results/errors" || status=$?
        cat "$results/errors" "$results/verdict.md"
        if [[ ! -s $results/verdict.md ]]; then
          {
            printf '### Preflight FAIL: it could not run\n\n'
            tail -n 20 "$results/errors" | cut -c 1-1000 | sed 's/^/    /'
          } >"$results/verdict.md"
        fi
        printf 'status=%s\nresults=%s\n' "$status" "$results" >>"$GITHUB_OUTPUT"

    - name: Keep finished trials
      if: ${{ always() && steps.try.outcome != 'skipped' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/autopilot-planes/${{ inputs.name }}
        key: ${{ steps.restore.outputs.cache-primary-key }}

    - id: upload
      name: Upload the report
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.try.outputs.results }}/report.html
        if-no-files-found: ignore
        overwrite: true

    - id: summary
      name: Write the job summary
      shell: bash
      env:
        RESULTS: ${{ steps.try.outputs.results }}
        REPORT_URL: ${{ steps.upload.outputs.artifact-url }}
      run: |
        # The report's path on the runner is of no use to a reader.
        sed -i.full '/^\*\*Report\*\*$/,/^- /d' "$RESULTS/verdict.md"
        if [[ $REPORT_URL ]]; then printf '\n[Download the report](%s)\n' "$REPORT_URL" >>"$RESULTS/verdict.md"; fi
        cat "$RESULTS/verdict.md" >>"$GITHUB_STEP_SUMMARY"

    - id: comment
      name: Comment on the pull request
      if: ${{ inputs.comment == 'true' && github.event.pull_request.number }}
      shell: bash
      env:
        RESULTS: ${{ steps.try.outputs.results }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        GH_TOKEN: ${{ inputs.token }}
        MARK: <!-- autopilot ${{ inputs.name }} -->
      run: |
        { printf '%s\n\n' "$MARK"; cat "$RESULTS/verdict.md"; } >"$RESULTS/comment.md"
        issues="repos/$GITHUB_REPOSITORY/issues"
        ours='.[] | select(.user.type == "Bot" and (.body | startswith(env.MARK))) | .id'
        earlier=$(gh api --paginate "$issues/$PULL_REQUEST/comments" --jq "$ours" | tail -n 1) || earlier=
        request=(--method POST "$issues/$PULL_REQUEST/comments")
        if [[ $earlier ]]; then request=(--method PATCH "$issues/comments/$earlier"); fi
        gh api --silent "${request[@]}" --field body=@"$RESULTS/comment.md" ||
          echo "::warning::The comment was refused. It needs pull-requests: write. The job summary has the verdict."

    - id: gate
      name: Pass or fail
      shell: bash
      env:
        STATUS: ${{ steps.try.outputs.status }}
      run: exit "$STATUS"
