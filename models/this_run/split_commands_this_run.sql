{{ split_commands(ref('outer_commands_this_run'), ref('inner_commands_this_run'), ['run_id', 'source', 'idx']) }}
