select {{ path_in_plane('filename') }} as path
from ({{ files_of_table('marks') if execute else 'select 1' }}) as files
