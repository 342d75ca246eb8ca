autopilot:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      # Holds only views and seeds. The plugin puts it in dbt's target folder.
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
        spark.driver.host: "{{ env_var('AUTOPILOT_SPARK_DRIVER_HOST', '127.0.0.1') }}"
        spark.driver.memory: "{{ env_var('AUTOPILOT_MEMORY', '4g') }}"
        spark.sql.catalogImplementation: in-memory
        spark.sql.analyzer.maxIterations: "1000"  # each nested lambda takes it a pass
        spark.sql.codegen.wholeStage: "false"  # the rules make methods too long for Java, and each try logs pages
        spark.sql.constraintPropagation.enabled: "false"  # its cost doubles with each alias, until the driver is out of memory
        spark.sql.session.timeZone: UTC
        spark.sql.variable.substitute: "false"  # keeps ${…} in a command as it is
        spark.sql.parquet.compression.codec: zstd
        spark.sql.parquet.outputTimestampType: TIMESTAMP_MICROS
        spark.ui.enabled: "false"
        spark.ui.showConsoleProgress: "false"
        spark.log.level: ERROR
