{{ rows_of_changed_runs(source('plane', 'runs')) }}
