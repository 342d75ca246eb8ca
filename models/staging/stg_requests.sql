{{ staged('requests') }}
