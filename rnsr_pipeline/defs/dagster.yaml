# The documents are confidential, so nothing about their runs leaves the machine.
telemetry:
  enabled: false
nux:
  enabled: false
concurrency:
  runs:
    # A run uses every core by itself.
    max_concurrent_runs: 2
    tag_concurrency_limits:
      - key: dagster/partition
        value:
          applyLimitPerUniqueValue: true
        limit: 1
run_monitoring:
  enabled: true
