{{ unexcused_acts('work_discarded') }}
