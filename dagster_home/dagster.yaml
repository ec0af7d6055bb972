# The documents are confidential, so nothing about their runs leaves the machine.
telemetry:
  enabled: false
