{{ staged('test_cases') }}
