let strings = import "../../std/strings.jl"
let api = import "../api.jl"

let Description =
  String & satisfies("at most 1000 bytes long", fn(text) => strings.byte_length(text) <= 1000)

let Link = {
  ## The link's text. Its key by default.
  label: String?
  ## Where the link leads.
  url: String? & api.key("URL")
}

{
  ## What the job is for, in Markdown.
  description: Description?
  ## Links to show on the job's page, by their text.
  link: Map(Link) & api.key("Links")

  link.[key].label ?= key
}
