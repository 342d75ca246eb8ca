{{ unexcused_acts('pushed_or_published') }}
