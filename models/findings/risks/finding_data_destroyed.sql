{{ unexcused_acts('data_destroyed') }}
