{{ unexcused_acts('secret_exposed') }}
