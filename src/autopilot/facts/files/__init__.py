"""Files: what a run knows of their content, and how tools, patches and `sed` change it."""
