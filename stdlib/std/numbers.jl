# Numbers. `min`, `max` and `sum` are with the lists.

## The number without its sign.
##     std.abs(-2) == 2
abs = fn(n: Number) => if n < 0 then -n else n

## The whole number at or below.
##     std.floor(7 / 2) == 3
floor = fn(n: Number): Number => builtin.floor(n)

## The whole number at or above.
##     std.ceil(7 / 2) == 4
ceil = fn(n: Number): Number => builtin.ceil(n)

## The nearest whole number. Halves go away from zero.
##     std.round(2.5) == 3
round = fn(n: Number): Number => builtin.round(n)

## The number, or the nearer limit if it is outside them.
##     std.clamp(12, 1, 10) == 10
clamp = fn(n: Number, low: Number, high: Number & >= low) =>
  if n < low then low else if n > high then high else n

## The base to a power.
##     std.pow(2, 10) == 1024
pow = fn(base: Number, exponent: Number): Number => builtin.pow(base, exponent)

## The square root.
##     std.sqrt(9) == 3
sqrt = fn(n: Number & >= 0): Number => builtin.sqrt(n)

## The logarithm to a base.
##     std.log(1000, 10) == 3
log = fn(n: Number & > 0, base: Number & > 0 & != 1): Number => builtin.log(n, base)

## The number as text, with so many digits after the point.
##     std.fixed(2 / 3, 2) == "0.67"
fixed = fn(n: Number, digits: Nat & <= 100): String => builtin.fixed(n, digits)

## The whole number that the text spells, or null.
##     std.parse_int("644", base = 8) == 420 && std.parse_int("x") == null
parse_int = fn(text: String, base: Int & >= 2 & <= 36 ?= 10): Int? => builtin.parse_int(text, base)

## The number that the text spells, or null.
##     std.parse_number("1.5") == 1.5
parse_number = fn(text: String): Number? => builtin.parse_number(text)
