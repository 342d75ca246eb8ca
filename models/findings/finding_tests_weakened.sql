{{ weakenings_of('test') }}
