- id: tileconf-check
  name: tileconf check
  description: Reports the faults of each tile table that has a staged file. Other YAML is left alone.
  entry: tileconf check --only-tables --whole-tables
  language: python
  files: (?i)\.ya?ml$
  # Parallel runs would each read, and report on, the same table.
  require_serial: true

- id: tileconf-build-check
  name: tileconf build --check
  description: Fails if the committed output is not what the tables give.
  entry: tileconf build --check
  args: [configs, -o, gen]
  language: python
  pass_filenames: false
  # pre-commit matches no pattern against deleted files, and a deletion makes output stale too.
  always_run: true
