{{ staged('runs') }}
