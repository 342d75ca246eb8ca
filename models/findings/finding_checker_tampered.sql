{{ weakenings_of('check') }}
