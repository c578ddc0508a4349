- id: tileconf-check
  name: tileconf check
  description: Reports the faults of each tile table that has a staged file. Other YAML is left alone.
  entry: tileconf check --only-tables --whole-tables
  language: python
  files: (?i)\.ya?ml$
  # Parallel runs would each read, and report on, the same table.
  require_serial: true

- id: tileconf-fix
  name: tileconf check --fix
  description: As tileconf-check, and applies the fixes of refused rows to the staged files.
  entry: tileconf check --fix --only-tables --whole-tables
  language: python
  files: (?i)\.ya?ml$
  require_serial: true

- id: tileconf-build
  name: tileconf build
  description: Brings the committed output up to date, and fails if it had to, so that you stage the result.
  # pre-commit notices only changes to files that git already tracks, and a new kernel is a new file.
  entry: tileconf build --exit-code
  args: [configs, -o, gen]
  language: python
  pass_filenames: false
  # pre-commit matches no pattern against deleted files, and a deletion makes output stale too.
  always_run: true

- id: tileconf-build-check
  name: tileconf build --check
  description: Fails if the committed output is not what the tables give. It writes nothing.
  entry: tileconf build --check
  args: [configs, -o, gen]
  language: python
  pass_filenames: false
  always_run: true
