load_from:
  - python_module: rnsr_pipeline.definitions
