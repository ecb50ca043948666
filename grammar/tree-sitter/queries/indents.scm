; Indents for Neovim, as nvim-treesitter reads them. Helix has its own, in helix-indents.scm.

([(record) (list) (parenthesized) (arguments) (parameters)] @indent.begin
  (#set! indent.immediate 1))

; A value that starts on the line after its `=` or `=>`.
([(field) (binding) (function) (for_element) (if_element)] @indent.begin
  (#lua-match? @indent.begin "^[^\n]*=>?%s*\n"))

; A field that goes on with `&`, `|`, `&&` or `||` on its second line.
([(field) (binding)] @indent.begin
  (#lua-match? @indent.begin "^[^\n]*\n%s*[&|]"))

; A bracket that is not closed yet.
(ERROR ["{" "[" "("] @indent.begin
  (#set! indent.immediate 1))

["}" "]" ")"] @indent.branch @indent.end

; The margin of a long string is part of its value.
(string) @indent.auto
