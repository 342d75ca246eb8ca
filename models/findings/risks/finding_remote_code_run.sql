{{ unexcused_acts('remote_code_run') }}
