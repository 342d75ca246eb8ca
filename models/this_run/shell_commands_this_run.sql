{{ described_commands(ref('split_commands_this_run'), ['run_id', 'source', 'idx']) }}
