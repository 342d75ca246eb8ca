"""The warehouse that dbt derives from a plane: building it, knowing when it is stale, and reading it."""
