{{ outer_commands(ref('scripts_this_run'), ['run_id', 'source', 'idx']) }}
