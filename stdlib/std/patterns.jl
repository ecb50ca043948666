# Regular expressions, in the syntax of Rust's `regex` crate. Write them as raw strings: '\d+'.

## Whether the pattern matches anywhere in the text, as `=~` does.
##     std.matches("v12", '^v\d+$')
matches = fn(text: String, pattern: String): Bool => text =~ pattern

## Every match.
##     std.find_all("a1 b22", '\d+') == ["1", "22"]
find_all = fn(text: String, pattern: String): List(String) => builtin.find_all(text, pattern)

## The first match, then each of its groups; or null if there is none.
##     std.captures("shop:1.2", '(\w+):(.+)') == ["shop:1.2", "shop", "1.2"]
captures = fn(text: String, pattern: String) => builtin.captures(text, pattern)

## The text with every match replaced. `$1` or `${1}` stands for a group.
##     std.regex_replace("a=1", '(\w)=(\w)', "$2=$1") == "1=a"
regex_replace = fn(text: String, pattern: String, replacement: String): String =>
  builtin.regex_replace(text, pattern, replacement)

## The parts between the matches.
##     std.regex_split("a, b,c", ', ?') == ["a", "b", "c"]
regex_split = fn(text: String, pattern: String): List(String) => builtin.regex_split(text, pattern)

## A pattern that matches just this text.
##     std.regex_escape("a.b") == 'a\.b'
regex_escape = fn(text: String): String => builtin.regex_escape(text)
