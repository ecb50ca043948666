; Helix's themes have their own names for these. It goes after highlights.scm.

(number) @constant.numeric
(escape) @constant.character.escape
(path (identifier) @variable.other.member)
