let api = import "../api.jl"
let rules = import "../rules.jl"
let types = import "../types.jl"
let versions = import "../versions.jl"

{
  ## The name to run it by. The action's key by default.
  name: rules.matching("up to 128 characters without spaces", '^[^\x00\t\n\f\r ]{1,128}$')?
    & api.required_in_json
  ## The program to run inside the task.
  command: types.NonEmpty
  ## The program's arguments.
  args: List(String)

  assert name == null || !versions.before("1.9.4") || rules.is_plain(name, "")
  else versions.needs("1.9.4", "has more than letters, digits and dashes", "rename the action")
  at name
}
