let strings = import "../../std/strings.jl"
let api = import "../api.jl"
let paths = import "../paths.jl"
let rules = import "../rules.jl"
let types = import "../types.jl"
let versions = import "../versions.jl"

## An artifact's checksum is not the name of a known hash, a colon and a digest of the right length.
## Nomad refuses the job.
##   both in a task: artifact."local/a".source = "https://example.com/a.zip"
##   wrong: artifact."local/a".options.checksum = "d41d8cd98f00b204e9800998ecf8427e"
##   right: artifact."local/a".options.checksum = "md5:d41d8cd98f00b204e9800998ecf8427e"
let invalid_checksum = rule("invalid-checksum", "error")

let hex_digits = { md5 = 32, sha1 = 40, sha256 = 64, sha512 = 128 }

# The nearest hash is only a part of the checksum, so it cannot replace the whole as a fix.
let unknown_hash = fn(hash) =>
  rules.unknown("made by a known hash", hash, keys(hex_digits), null) with { fix = null }

let fault_in_digest = fn(hash, digest) =>
  if !(hash in hex_digits) then unknown_hash(hash)
  else if digest !~ '^[0-9a-fA-F]*$' then "must have only hex digits after \"\(hash):\""
  else if len(digest) == hex_digits[hash] then null
  else "must have \(hex_digits[hash]) hex digits for \(hash), but it has \(len(digest))"

let fault_in_parts = fn(parts) =>
  if len(parts) == 2 then fault_in_digest(parts[0], parts[1])
  else {
    message = "must be the name of a hash, a colon and the digest"
    help = "write it as \"sha256:…\", or with md5, sha1 or sha512"
  }

let fault_in_checksum = fn(text) =>
  if rules.is_interpolated(text) && rules.with_stand_ins(text, "") != text then null
  else fault_in_parts(strings.split(strings.trim(text), ":"))

{
  ## What to download: an HTTP, Git, Mercurial, S3 or GCS address.
  source: types.NonEmpty & api.key("GetterSource")
  ## Where to put it, within the task's folder. The artifact's key by default; with null, `local/`.
  destination: String? & api.key("RelativeDest") & api.keeps_zero
  ## Whether the destination is a file or a folder. With `any`, the source decides.
  mode: ("any" | "file" | "dir" | "") & api.key("GetterMode") & api.keeps_zero ?= "any"
  ## Options for the download, such as `checksum`.
  options: types.Pairs & api.key("GetterOptions")
  ## Headers for an HTTP request.
  headers: types.Pairs & api.key("GetterHeaders")
  ## Whether to accept any certificate.
  insecure: Bool & api.key("GetterInsecure") & api.since("1.8.0") ?= false
  ## Whether the task's user comes to own the files.
  chown: Bool & api.since("1.9.2") ?= false

  assert !paths.escapes(destination, 1) else paths.escaping(destination) at destination

  if options?.checksum != null {
    let text = str(options.checksum)
    if text =~ '^\s*file:\S' {
      assert !versions.before("2.0.6")
      else versions.needs("2.0.6", "names a file of checksums", "write it as \"sha256:…\"")
      at options.checksum
    } else {
      let fault = fault_in_checksum(text)
      assert fault == null else invalid_checksum(fault) at options.checksum
    }
  }
}
