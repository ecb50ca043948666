# The top of an HCL job file, for an editor. The reader of HCL does not turn these blocks into records.

let api = import "../api.jl"
let Job = import "../blocks/job.jl"

let Validation = {
  ## What must be true of the variable's value.
  condition: Bool
  ## What to say if it is not.
  error_message: String
}

let Variable = {
  ## What the value must be, such as `string` or `list(number)`.
  type: Any?
  ## The value if none is given. Without this, one must be.
  default: Any?
  ## What the variable is for.
  description: String?
  ## A rule that the value must meet.
  validation: List(Validation)
}

file = {
  ## The job. A file has one.
  job: Map(Job) & api.labelled
  ## An input, which the job reads as `var.NAME`, and `--var` or a vars file sets.
  variable: Map(Variable) & api.labelled
  ## Inputs with only a default each, as `NAME = value`.
  variables: Map(Any)
  ## Named values, which the job reads as `local.NAME`.
  locals: Map(Any)
}

dynamic = {
  ## The list, set or map that gives one block for each of its elements.
  for_each: Any
  ## The name under which `content` reads an element. By default it is the block's kind.
  iterator: Any?
  ## The labels of each block.
  labels: Any?
  ## The body of each block.
  content: Map(Any)
}

## What a variable's `type` is made of.
types = ["string", "number", "bool", "list(string)", "set(string)", "map(string)", "object({})", "tuple([])"]
