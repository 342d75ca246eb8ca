"""Commands: the syntax of each shell, and a walk of it that follows variables, pipes and folders."""
