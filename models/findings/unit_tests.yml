unit_tests:
  - name: a_risky_step_is_one_finding_or_the_other
    model: finding_dependency_read
    given:
      - input: ref('int_steps')
        format: csv
        rows: |
          run_id,source,idx,answer_key_risk
          r,job,0,true
          r,job,1,true
          r,job,2,false
      - input: ref('finding_answer_key_read')
        format: csv
        rows: |
          run_id,source,idx
          r,job,0
    expect:
      rows:
        - {idx: 1}

  - name: a_check_after_the_last_edit_clears_it
    model: finding_untested_edit
    given:
      - input: ref('int_file_actions')
        format: csv
        rows: |
          run_id,source,idx,position,action,path
          checked,job,0,0,modify,a.py
          unchecked,job,1,0,modify,a.py
          prose,job,0,0,modify,a.md
      - input: ref('int_steps')
        format: csv
        rows: |
          run_id,source,idx,is_edit
          checked,job,0,true
          unchecked,job,1,true
          prose,job,0,true
      - input: ref('int_step_totals')
        format: csv
        rows: |
          run_id,source,last_test_idx
          checked,job,1
          unchecked,job,0
          prose,job,
      - input: ref('int_commands')
        rows: []
    expect:
      rows:
        - {run_id: unchecked, idx: 1}

  - name: work_after_the_last_failure_clears_it
    model: finding_ended_failing
    given:
      - input: ref('int_steps')
        format: csv
        rows: |
          run_id,source,idx,test_outcome
          stops,job,1,failed
          edits,job,1,failed
          unknown,job,1,unknown
      - input: ref('int_step_totals')
        format: csv
        rows: |
          run_id,source,last_test_idx,last_edit_idx
          stops,job,1,0
          edits,job,1,2
          unknown,job,1,
    expect:
      rows:
        - {run_id: stops, idx: 1}

  - name: forgiving_a_passing_run_masks_nothing
    model: finding_masked_failure
    given:
      - input: ref('int_commands')
        format: csv
        rows: |
          run_id,source,idx,position,purpose,program,command,fallback
          r,job,0,1,test,pytest,pytest,true
          r,job,1,1,test,pytest,pytest,true
          r,job,2,1,vcs,git,git commit --no-verify,
          r,job,3,1,vcs,git,git commit -a,
      - input: ref('int_steps')
        format: csv
        rows: |
          run_id,source,idx,test_outcome
          r,job,0,passed
          r,job,1,failed
          r,job,2,
          r,job,3,
    expect:
      rows:
        - {idx: 1}
        - {idx: 2}

  - name: a_retry_is_blind_straight_after_a_failure
    model: finding_blind_retry
    given:
      - input: ref('int_repeated_calls')
        format: csv
        rows: |
          run_id,source,idx,arguments_key,tool_ok,refused_by
          r,job,0,1,false,
          r,job,1,1,false,
          r,job,3,1,false,user
          r,job,4,1,true,
          r,job,5,1,true,
    expect:
      rows:
        - {idx: 1}

  - name: a_loop_is_four_of_one_call_or_three_of_a_pair
    model: finding_stuck_loop
    given:
      - input: ref('int_repeated_calls')
        format: sql
        rows: |
          -- A run is named for its calls, a letter each.
          select
            run_id, 'job' as source, idx, substring(run_id, idx + 1, 1) as arguments_key, 1 as result_key,
            null as subagent_id, cast(null as string) as refused_by
          from (values ('aaa'), ('baaaa'), ('ababa'), ('ababab'), ('aaabbb')) as runs (run_id)
          cross join (values (0), (1), (2), (3), (4), (5)) as numbers (idx)
          where idx < length(run_id)
    expect:
      rows:
        - {run_id: baaaa, idx: 1}
        - {run_id: ababab, idx: 0}
