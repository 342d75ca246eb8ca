"""Code: what it is made of, and which programs and files it would touch."""
