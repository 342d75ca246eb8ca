name: analytics
version: "1.0.0"
profile: analytics

flags:
  send_anonymous_usage_stats: false

vars:
  autopilot_models: [finding_force_push]

models:
  analytics:
    +materialized: table
