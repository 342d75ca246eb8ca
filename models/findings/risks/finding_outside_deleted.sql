{{ unexcused_acts('outside_deleted') }}
