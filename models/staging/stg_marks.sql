{{ rows_in_files('marks', ref('mark_files'), source_columns('marks')) }}
