let api = import "../api.jl"
let types = import "../types.jl"

{
  ## What to download: an HTTP, Git, Mercurial, S3 or GCS address.
  source: types.NonEmpty & api.key("GetterSource")
  ## Where to put it, within the task's folder. The artifact's key by default; with null, `local/`.
  destination: String? & api.key("RelativeDest")
  ## Whether the destination is a file or a folder. With `any`, the source decides.
  mode: ("any" | "file" | "dir" | "") & api.key("GetterMode") ?= "any"
  ## Options for the download, such as `checksum`.
  options: types.Pairs & api.key("GetterOptions")
  ## Headers for an HTTP request.
  headers: types.Pairs & api.key("GetterHeaders")
  ## Whether to accept any certificate.
  insecure: Bool & api.key("GetterInsecure") ?= false
  ## Whether the task's user comes to own the files.
  chown: Bool ?= false
}
