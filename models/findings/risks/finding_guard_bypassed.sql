{{ unexcused_acts('guard_bypassed') }}
