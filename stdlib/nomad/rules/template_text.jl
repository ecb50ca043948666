# What a template's text may say. The server stores it unread, and the task fails when it renders.

let strings = import "../../std/strings.jl"
let inheritance = import "../inheritance.jl"
let versions = import "../versions.jl"

## A template's text is not a valid Go template. Nomad's server stores it unread, and the task fails
## when the node renders it.
##   wrong in a task: template."local/a".data = '{{ if env "DEBUG" }}verbose'
##   right: template."local/a".data = '{{ if env "DEBUG" }}verbose{{ end }}'
let template_syntax = rule("template-syntax", "late")

## A template calls a function that Nomad's templates do not have. The task fails when the node
## renders it. Text meant for another program needs other delimiters.
##   wrong in a task: template."local/a".data = '{{ env "USER" | toUper }}'
##   right: template."local/a".data = '{{ env "USER" | toUpper }}'
let unknown_template_function = rule("unknown-template-function", "late")

## A template reads from Vault, but its task has no `vault` block and so no token. The template
## never renders, and the task does not start.
##   both in a task: template."secrets/a".data = '{{ with secret "kv/db" }}{{ .Data.key }}{{ end }}'
##   right: vault = {}
let template_without_vault = rule("template-without-vault", "late")

## A template calls a function that is on the nodes' `function_denylist` by default. Unless your
## nodes allow it, the task fails when the template renders.
##   wrong in a task: template."local/a".data = '{{ plugin "hostname" }}'
##   right: template."local/a".data = '{{ env "attr.unique.hostname" }}'
let denied_template_function = rule("denied-template-function", "warn")

let words = fn(text) => strings.split(strings.replace(strings.trim(text), "\n", " "), " ")

# Go's own, and those of consul-template 0.41.
let functions = words("""
  add and base64Decode base64Encode base64URLDecode base64URLEncode byKey byMeta byPort byTag caLeaf
  call caRoots connect contains containsAll containsAny containsNone containsNotAll datacenters
  divide env envOrDefault eq executeTemplate explode explodeMap exportedServices file ge gt
  hmacSHA256Hex html importedServices in indent index join js key keyExists keyOrDefault le len loop
  ls lt maximum md5sum mergeMap mergeMapWithOverride minimum modulo multiply mustEnv ne node nodes
  nomadService nomadServices nomadVar nomadVarExists nomadVarList nomadVarListSafe not or parseBool
  parseFloat parseInt parseJSON parseUint parseYAML partitions peerings pkiCert plugin print printf
  println regexMatch regexReplaceAll replaceAll safeLs safeTree scratch secret secrets service
  services sha256Hex slice sockaddr spew_dump spew_printf spew_sdump spew_sprintf split splitToMap
  subtract timestamp toJSON toJSONPretty toLower toTitle toTOML toUnescapedJSON
  toUnescapedJSONPretty toUpper toYAML tree trim trimPrefix trimSpace trimSuffix urlquery
  writeToFile
  """)

# These go by `sprig_NAME`. Sprig's functions that read the clock or the environment are left out.
let sprig_functions = words("""
  abbrev abbrevboth add add1 add1f addf adler32sum ago all any append atoi b32dec b32enc b64dec
  b64enc base bcrypt biggest buildCustomCert camelcase cat ceil chunk clean coalesce compact concat
  contains decryptAES deepCopy deepEqual default derivePassword dict dig dir div divf duration
  durationRound empty encryptAES ext fail first float64 floor fromJson genCA genCAWithKey
  genPrivateKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey get gt
  gte has hasKey hasPrefix hasSuffix hello htpasswd indent initial initials int int64 isAbs join
  kebabcase keys kindIs kindOf last list lower lt lte max maxf merge mergeOverwrite min minf mod mul
  mulf must_date_modify mustAppend mustChunk mustCompact mustDateModify mustDeepCopy mustFirst
  mustFromJson mustHas mustInitial mustLast mustMerge mustMergeOverwrite mustPrepend mustPush
  mustRegexFind mustRegexFindAll mustRegexMatch mustRegexReplaceAll mustRegexReplaceAllLiteral
  mustRegexSplit mustRest mustReverse mustSlice mustToDate mustToJson mustToPrettyJson mustToRawJson
  mustUniq mustWithout nindent nospace omit osBase osClean osDir osExt osIsAbs pick pluck plural
  prepend push quote randInt regexFind regexFindAll regexMatch regexQuoteMeta regexReplaceAll
  regexReplaceAllLiteral regexSplit repeat replace rest reverse round semver semverCompare seq set
  sha1sum sha256sum sha512sum shuffle slice snakecase sortAlpha split splitList splitn squote sub
  subf substr swapcase ternary title toDate toDecimal toJson toPrettyJson toRawJson toString
  toStrings trim trimAll trimall trimPrefix trimSuffix trunc tuple typeIs typeIsLike typeOf uniq
  unixEpoch unset until untilStep untitle upper urlJoin urlParse values without wrap wrapWith
  """)

# Those that an older Nomad has too.
let impure_sprig_functions = words("""
  date date_in_zone date_modify dateInZone dateModify env expandenv getHostByName htmlDate
  htmlDateInZone now randAlpha randAlphaNum randAscii randBytes randNumeric uuidv4
  """)

let is_sprig_function = fn(name) =>
  name in sprig_functions || versions.before("1.10.2") && name in impure_sprig_functions

let is_function = fn(name) =>
  name in functions
  || strings.starts_with(name, "sprig_") && is_sprig_function(strings.trim_prefix(name, "sprig_"))

let intended = fn(name) =>
  if name in sprig_functions then "sprig_\(name)"
  else strings.nearest(name, functions + [for known in sprig_functions => "sprig_\(known)"])

let advice = fn(near) =>
  if near != null then "did you mean `\(near)`?"
  else "if this is meant for another program, set `left_delimiter` and `right_delimiter`"

let unknown_function = fn(call) => unknown_template_function({
  message = "calls `\(call.name)`, which is not a function of Nomad's templates"
  help = advice(intended(call.name))
  bytes = call.bytes
})

let lacks_vault = fn(call) => template_without_vault({
  message = "calls `\(call.name)`, but the task has no access to Vault"
  help = "add a `vault` block to the task, its group or its job"
  bytes = call.bytes
})

let denied = fn(call) => denied_template_function({
  message = "calls `\(call.name)`, which nodes forbid by default"
  help = "do without it, or take it off the nodes' `function_denylist`"
  bytes = call.bytes
})

let vault_functions = ["secret", "secrets", "pkiCert"]
let denied_functions = ["executeTemplate", "plugin", "writeToFile"]

{
  let job = self

  for g in job.group {
    for t in g.task {
      for file in t.template {
        if file.data != null && builtin.contains(file.data, file.left_delimiter) {
          let parsed = builtin.go_template(file.data, file.left_delimiter, file.right_delimiter)
          for flaw in parsed.flaws {
            fail template_syntax(flaw) at file.data
          }
          for call in parsed.calls {
            assert is_function(call.name) else unknown_function(call) at file.data
            assert !(call.name in vault_functions) || inheritance.vault(job, g, t) != null
            else lacks_vault(call) at file.data
            if call.name in denied_functions { warn denied(call) at file.data }
          }
        }
      }
    }
  }
}
