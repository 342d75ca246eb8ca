{{ staged('spans') }}
