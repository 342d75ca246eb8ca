{{ config(materialized='view') }}

{{ of_whole_runs(ref('stg_spans')) }}
