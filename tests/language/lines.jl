sum = 1 +
  2
definition =
  3
default ?=
  4
list +=
  [5]
typed:
  Int = 6
merged = { a = 1 }
  & { b = 2 }
  with { a = 3 }
mode: "a"
  | "b" = "b"
logic = true
  && false
  || true
fallback = null
  ?? 7
choice = if sum == 3
  then "three"
  # A comment does not end the expression.
  else "other"
let double = fn(n) =>
  n * 2
called = double(
  1
  + 3
)
elements = [
  1, 2
  -3
  (4)
  [5],
]
in_parentheses = ({
  a = 1
  b = [
    2
    3
  ]
})
commas = { a = 1, b = 2, }
