; Where two patterns match, the later one wins.

(identifier) @variable

((identifier) @type
  (#match? @type "^[A-Z][A-Za-z0-9]*[a-z][A-Za-z0-9]*$"))

((identifier) @constant.builtin
  (#any-of? @constant.builtin "null" "true" "false"))

((identifier) @variable.builtin
  (#any-of? @variable.builtin "self" "super" "std"))

(path (identifier) @property)
(access name: (identifier) @property)

(parameter name: (identifier) @variable.parameter)
(pattern name: (identifier) @variable.parameter)
(named_argument name: (identifier) @variable.parameter)

(call function: (identifier) @function)
(call function: (access name: (identifier) @function))
(binding name: (identifier) @function value: (function))
(field (path (identifier) @function .) value: (function))

(number) @number
(string) @string
(escape) @string.escape

(comment) @comment

((comment) @comment.documentation
  (#match? @comment.documentation "^##"))

["let" "assert" "fail" "warn" "at" "unset"] @keyword
["if" "then" "else"] @keyword.conditional
["for"] @keyword.repeat
["in" "with"] @keyword.operator
["fn"] @keyword.function
["import" "as" "text"] @keyword.import

[
  "=" "?=" "+=" "-=" "=>"
  "||" "&&" "|" "&" "??" "?" "!"
  "==" "!=" "<" "<=" ">" ">=" "=~" "!~"
  "+" "-" "*" "/" "%"
] @operator

["(" ")" "[" "]" "{" "}"] @punctuation.bracket
["," "." "?." ":"] @punctuation.delimiter
[(wildcard) (open)] @punctuation.special
(interpolation ["\\(" ")"] @punctuation.special)
