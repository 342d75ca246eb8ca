autopilot:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      # Holds only views and seeds. The plugin moves it into the warehouse of the plane in $AUTOPILOT_DATA.
      path: autopilot.duckdb
      plugins:
        - module: autopilot.warehouse.dbt_plugin
      threads: 1  # DuckDB spreads each model over every core
      disable_transactions: true
      config_options:
        autoinstall_known_extensions: false
        preserve_insertion_order: false
      retries:
        connect_attempts: 10
    spark:
      type: spark
      method: session
      host: localhost  # dbt-spark asks for one, and a session ignores it
      schema: default
      threads: 2
      server_side_parameters:
        spark.master: "{{ env_var('AUTOPILOT_SPARK_MASTER', 'local[*]') }}"
        spark.sql.catalogImplementation: in-memory
        spark.sql.session.timeZone: UTC
        spark.sql.variable.substitute: "false"  # keeps ${…} in a command as it is
        spark.sql.parquet.compression.codec: zstd
        spark.ui.enabled: "false"
        spark.ui.showConsoleProgress: "false"
        spark.log.level: ERROR
