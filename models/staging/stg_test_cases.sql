{{ rows_of_changed_runs(source('plane', 'test_cases')) }}
