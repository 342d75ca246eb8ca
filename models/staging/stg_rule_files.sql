{{ rule_files() }}
