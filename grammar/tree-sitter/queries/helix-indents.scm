; Indents for Helix, which takes this file as its indents.scm.

[(record) (list) (parenthesized) (arguments) (parameters)] @indent

; A value that starts on the line after its `=` or `=>`.
((_ ["=" "?=" "+=" "-=" "=>"] @sign . (_) @value) @indent
  (#not-same-line? @sign @value))

["}" "]" ")"] @outdent
