# Values as text, and back. Handy for a template's `data`.

## The value as JSON, on one line unless `pretty`.
##     std.to_json({ a = [1] }) == '{"a":[1]}'
to_json = fn(value, pretty: Bool ?= false): String => builtin.to_json(value, pretty)

## The value as YAML.
##     std.to_yaml({ a = 1, b = "no" }) == "a: 1\nb: \"no\"\n"
to_yaml = fn(value): String => builtin.to_yaml(value)

## The record as TOML. Null fields are left out.
##     std.to_toml({ a = 1, b = null, c.d = "x" }) == "a = 1\n\n[c]\nd = \"x\"\n"
to_toml = fn(record): String => builtin.to_toml(record)

## The value that the JSON spells.
##     std.parse_json('{"a": [1, null]}') == { a = [1, null] }
parse_json = fn(text: String) => builtin.parse_json(text)

## The value that the YAML spells. `no` and `0644` are strings.
##     std.parse_yaml("a: [no, 0644, 1.5]") == { a = ["no", "0644", 1.5] }
parse_yaml = fn(text: String) => builtin.parse_yaml(text)

## The record that the TOML spells. Dates and times are strings.
##     std.parse_toml("a = 0x10\nb = 2024-01-02") == { a = 16, b = "2024-01-02" }
parse_toml = fn(text: String) => builtin.parse_toml(text)

## The text's UTF-8 in Base64.
##     std.base64("hi") == "aGk="
base64 = fn(text: String): String => builtin.base64(text)

## The text that the Base64 holds.
##     std.base64_decode("aGk=") == "hi"
base64_decode = fn(text: String): String => builtin.base64_decode(text)

## The text as one part of a URL.
##     std.url_encode("a b/c") == "a%20b%2Fc"
url_encode = fn(text: String): String => builtin.url_encode(text)

## The MD5 hash, in hexadecimal.
##     std.starts_with(std.md5("abc"), "900150983c")
md5 = fn(text: String): String => builtin.md5(text)

## The SHA-1 hash, in hexadecimal.
##     std.starts_with(std.sha1("abc"), "a9993e3647")
sha1 = fn(text: String): String => builtin.sha1(text)

## The SHA-256 hash, in hexadecimal.
##     std.starts_with(std.sha256("abc"), "ba7816bf8f")
sha256 = fn(text: String): String => builtin.sha256(text)

## The SHA-512 hash, in hexadecimal.
##     std.starts_with(std.sha512("abc"), "ddaf35a193")
sha512 = fn(text: String): String => builtin.sha512(text)
