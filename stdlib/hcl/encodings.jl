# Encodings, hashes and identifiers.

## The value as JSON: keys in order, no spaces, and `<`, `>` and `&` escaped.
##     hcl.jsonencode({ b = "<", a = 1 }) == '{"a":1,"b":"\u003c"}'
jsonencode = fn(value) => builtin.hcl_jsonencode(value)

## The value that JSON text holds.
##     hcl.jsondecode('{"a": [1]}') == { a = [1] }
jsondecode = fn(text) => builtin.hcl_jsondecode(text)

## The value as YAML, with keys in order and strings in quotes.
##     hcl.yamlencode({ a = [1] }) == "\"a\":\n- 1\n"
yamlencode = fn(value) => builtin.hcl_yamlencode(value)

## The value that YAML text holds. Unlike in an import, `yes`, `no`, `on` and `off` are Bools.
##     hcl.yamldecode("a: no") == { a = false }
yamldecode = fn(text) => builtin.hcl_yamldecode(text)

## A record of strings for each row. The first line names the fields.
##     hcl.csvdecode("a,b\n1,2") == [{ a = "1", b = "2" }]
csvdecode = fn(text) => builtin.hcl_csvdecode(text)

## The text in Base64.
##     hcl.base64encode("hi") == "aGk="
base64encode = fn(text) => builtin.base64(builtin.hcl_text(text))

## The UTF-8 text that Base64 holds.
##     hcl.base64decode("aGk=") == "hi"
base64decode = fn(text) => builtin.hcl_base64decode(text)

## The text escaped for a URL's query. A space becomes `+`.
##     hcl.urlencode("a b/c") == "a+b%2Fc"
urlencode = fn(text) => builtin.hcl_urlencode(text)

## The MD5 hash, in hexadecimal.
##     std.starts_with(hcl.md5(1), "c4ca4238")
md5 = fn(text) => builtin.md5(builtin.hcl_text(text))

## The SHA-1 hash, in hexadecimal.
##     std.starts_with(hcl.sha1(1), "356a192b")
sha1 = fn(text) => builtin.sha1(builtin.hcl_text(text))

## The SHA-256 hash, in hexadecimal.
##     std.starts_with(hcl.sha256(1), "6b86b273")
sha256 = fn(text) => builtin.sha256(builtin.hcl_text(text))

## The SHA-512 hash, in hexadecimal.
##     std.starts_with(hcl.sha512(1), "4dff4ea3")
sha512 = fn(text) => builtin.sha512(builtin.hcl_text(text))

## The UUID of a name, in the namespace "dns", "url", "oid" or "x500", or in one given as a UUID.
##     hcl.uuidv5("dns", "python.org") == "886313e1-3b8a-5372-9b90-0c9aee199e5d"
uuidv5 = fn(namespace, name) => builtin.hcl_uuidv5(namespace, name)

## A random UUID in an HCL job. In `.jl` it is always an error: pass the value in.
##     (if true then "given" else hcl.uuidv4()) == "given"
uuidv4 = fn() => builtin.hcl_uuidv4()

## A hash with a random salt in an HCL job. In `.jl` it is always an error: pass the hash in.
##     (if true then "given" else hcl.bcrypt("a")) == "given"
bcrypt = fn(text, cost ?= null) => builtin.hcl_bcrypt(text, cost ?? 10)

## Always an error. Pass the decrypted text in.
##     (if true then "given" else hcl.rsadecrypt("a", "b")) == "given"
rsadecrypt = fn(text, key) => builtin.hcl_unsupported("jobc has no `rsadecrypt`")
