# Strings. Lengths and positions count grapheme clusters.

## The text in capitals.
##     hcl.upper(true) == "TRUE"
upper = fn(text) => builtin.hcl_upper(text)

## The text in small letters.
##     hcl.lower("Ab") == "ab"
lower = fn(text) => builtin.hcl_lower(text)

## The text with a capital at the start of each word.
##     hcl.title("web api") == "Web Api"
title = fn(text) => builtin.hcl_title(text)

## The text without the line breaks at its end.
##     hcl.chomp("a\r\n\n") == "a"
chomp = fn(text) => builtin.hcl_chomp(text)

## The text without the white space at its ends.
##     hcl.trimspace(" a\n") == "a"
trimspace = fn(text) => builtin.hcl_trimspace(text)

## The text without any of these characters at its ends.
##     hcl.trim("?!a?", "!?") == "a"
trim = fn(text, characters) => builtin.hcl_trim(text, characters)

## The text without the prefix, if it has it.
##     hcl.trimprefix("v1.2", "v") == "1.2"
trimprefix = fn(text, prefix) => builtin.hcl_trimprefix(text, prefix)

## The text without the suffix, if it has it.
##     hcl.trimsuffix("a.conf", ".conf") == "a"
trimsuffix = fn(text, suffix) => builtin.hcl_trimsuffix(text, suffix)

## The length of the text.
##     hcl.strlen("né") == 2
strlen = fn(text) => builtin.hcl_strlen(text)

## The text backwards.
##     hcl.strrev("abc") == "cba"
strrev = fn(text) => builtin.hcl_strrev(text)

## The same as `strrev`. In Nomad it does not take a list.
##     hcl.reverse("abc") == "cba"
reverse = fn(text) => builtin.hcl_strrev(text)

## A part of the text. A negative offset counts from the end; a negative length takes the rest.
##     hcl.substr("hello", -4, 2) == "el"
substr = fn(text, offset, length) => builtin.hcl_substr(text, offset, length)

## The text with each `old` replaced. Slashes do not make `old` a pattern.
##     hcl.replace("a-b-c", "-", 0) == "a0b0c"
replace = fn(text, old, new) => builtin.hcl_replace(text, old, new)

## The text with each match replaced, in Go's syntax: `$1` and `${name}` stand for groups.
##     hcl.regex_replace("ab12", '(\d+)', "<$1>") == "ab<12>"
regex_replace = fn(text, pattern, replacement) => builtin.hcl_regex_replace(text, pattern, replacement)

## The text with so many spaces after each line break.
##     hcl.indent(2, "a\nb") == "a\n  b"
indent = fn(spaces, text) => builtin.hcl_indent(spaces, text)

## The parts between the separators. An empty separator gives each character.
##     hcl.split(",", "a,b") == ["a", "b"]
split = fn(separator, text) => builtin.hcl_split(separator, text)

## The elements of all the lists, with the separator between them.
##     hcl.join("-", [["a", 1], [true]]) == "a-1-true"
join = fn(separator, lists) => builtin.hcl_join(separator, lists)

## The values laid out by verbs such as `%s`, `%q`, `%05d`, `%.2f`, `%x`, `%t`, `%v` and `%[1]s`.
##     hcl.format("%s-%03d", ["web", 7]) == "web-007"
format = fn(spec, values) => builtin.hcl_format(spec, values)

## `format` for each position in the values that are lists. The other values repeat.
##     hcl.formatlist("%s:%d", [["a", "b"], 80]) == ["a:80", "b:80"]
formatlist = fn(spec, values) => builtin.hcl_formatlist(spec, values)
