"""Shows runs step by step: in one HTML file, or in the terminal."""
