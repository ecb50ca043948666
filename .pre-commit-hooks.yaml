- id: jobc-check
  name: jobc check
  description: Check Nomad jobs in .jl, HCL and JSON.
  language: rust
  entry: jobc check
  # A change to a library can break a job that has not changed, so whole folders are checked.
  args: ["."]
  pass_filenames: false
  files: '(?i)\.(jl|nomad|hcl|json|ya?ml|toml)$'

- id: jobc-fmt
  name: jobc fmt
  description: Format .jl files.
  language: rust
  entry: jobc fmt
  files: '(?i)\.jl$'
