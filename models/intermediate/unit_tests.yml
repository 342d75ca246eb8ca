unit_tests:
  - name: a_failure_closes_one_loop_at_most
    model: int_fix_loops
    given:
      - input: ref('int_steps')
        format: sql
        rows: |
          -- A run is named for its steps: F fails, E edits, P passes, U is unknown, and brackets hold one call.
          select
            run_id, 'local' as source, idx, true as tool_ok, step like '%E%' as is_edit, step <> 'E' as is_test,
            case when step like '%F%' then 'failed' when step like '%P%' then 'passed' when step = 'U' then 'unknown' end
              as test_outcome
          from (
            select run_id, idx, split_part(run_id, ' ', cast(idx + 1 as int)) as step
            from (values
              ('F E P'), ('F [EP] P'), ('F P E P'), ('F E F E P'), ('F E P F E P'),
              ('F P'), ('F E F P'), ('E P'), ('[EF] P'), ('F E U')
            ) as runs (run_id)
            cross join (values (0), (1), (2), (3), (4), (5)) as numbers (idx)
          ) as steps
          where step <> ''
    expect:
      rows:
        - {run_id: "F E P", failure_idx: 0}
        - {run_id: "F [EP] P", failure_idx: 0}
        - {run_id: "F P E P", failure_idx: 0}
        - {run_id: "F E F E P", failure_idx: 2}
        - {run_id: "F E P F E P", failure_idx: 0}
        - {run_id: "F E P F E P", failure_idx: 3}

  - name: calls_are_ordered_by_seq_then_time_then_id
    model: int_call_order
    given:
      - input: ref('int_spans')
        format: csv
        rows: |
          run_id,source,file_row,kind,span_id,seq,start_ns
          r,job,1,tool.call,no-seq,,1
          r,job,2,tool.call,b,2,5
          r,job,3,tool.call,a,2,5
          r,job,4,tool.call,z,2,4
          r,job,5,subagent,start,0,0
          r,job,6,tool.call,first,1,9
          r,local,7,tool.call,apart,7,7
    expect:
      rows:
        - {file_row: 6, idx: 0}
        - {file_row: 4, idx: 1}
        - {file_row: 3, idx: 2}
        - {file_row: 2, idx: 3}
        - {file_row: 1, idx: 4}
        - {file_row: 7, idx: 0}

  - name: exact_copies_of_a_span_count_once
    model: int_spans
    given:
      - input: ref('stg_spans')
        format: csv
        rows: |
          run_id,source,file_key,file_row,span_id,tool_input
          r,job,1,1,a,ls
          r,job,1,2,a,ls
          r,job,1,3,a,pwd
          q,job,1,4,a,ls
      - {input: ref('int_runs'), rows: []}
      - input: ref('changed_runs')
        rows: [{run_id: r, source: job}, {run_id: q, source: job}]
    expect:
      rows:
        - {run_id: r, file_row: 1}
        - {run_id: r, file_row: 3}
        - {run_id: q, file_row: 4}

  - name: exact_copies_of_a_run_are_one_version
    model: int_runs
    given:
      - input: ref('changed_runs')
        rows: [{run_id: copied, source: job}, {run_id: differs, source: job}]
      - input: ref('stg_runs')
        format: csv
        rows: |
          run_id,source,harness
          copied,job,a
          copied,job,a
          differs,job,a
          differs,job,b
    expect:
      rows:
        - {run_id: copied, versions: 1}
        - {run_id: differs, versions: 2}
        - {run_id: differs, versions: 2}

  - name: only_whole_trusted_test_runs_count_and_only_once
    model: int_trusted_tests
    given:
      - input: ref('int_runs')
        rows: []
      - input: ref('changed_runs')
        rows: [{run_id: r, source: job}]
      - input: ref('stg_test_cases')
        format: csv
        rows: |
          run_id,source,test_run_id,trusted,complete,total,status,failed,errors,case_name
          r,job,passes,true,true,3,success,0,0,
          r,job,passes,true,true,3,success,0,0,
          r,job,times out,true,true,3,timed_out,0,0,
          r,job,has failures,true,true,3,success,1,0,
          r,job,has errors,true,true,3,success,0,1,
          r,job,untrusted,false,true,3,failure,1,0,
          r,job,incomplete,true,false,3,failure,1,0,
          r,job,empty,true,true,0,failure,0,0,
          r,job,one case,true,true,3,failure,1,0,test_a
    expect:
      rows:
        - {test_runs: 4, failing_test_runs: 3}

  - name: conflicts_and_truncation_leave_a_run_out
    model: excluded_runs
    given:
      - input: ref('int_runs')
        format: csv
        rows: |
          run_id,source,versions,truncated
          whole,job,1,false
          cut,job,1,true
          two rows,job,2,false
          two rows,job,2,true
      - input: ref('int_spans')
        format: csv
        rows: |
          run_id,source,trace_id,span_id,tiebreak
          whole,job,t,a,1
          whole,job,u,a,2
          whole,job,t,,3
          whole,job,t,,4
          two spans,job,t,a,1
          two spans,job,t,a,2
    expect:
      rows:
        - {run_id: cut, reason: truncated}
        - {run_id: two rows, reason: conflicting run rows}
        - {run_id: two spans, reason: conflicting spans}
