{{ inner_commands(ref('outer_commands_this_run'), ['run_id', 'source', 'idx'], ref('written_texts_this_run')) }}
