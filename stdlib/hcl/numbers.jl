# Numbers.

## The number without its sign.
##     hcl.abs("-2") == 2
abs = fn(number) => builtin.hcl_abs(number)

## The number rounded up.
##     hcl.ceil(1.2) == 2
ceil = fn(number) => builtin.hcl_ceil(number)

## The number rounded down.
##     hcl.floor(-1.2) == -2
floor = fn(number) => builtin.hcl_floor(number)

## The logarithm.
##     hcl.log(16, 2) == 4
log = fn(number, base) => builtin.hcl_log(number, base)

## The number to a power.
##     hcl.pow(2, 10) == 1024
pow = fn(number, exponent) => builtin.hcl_pow(number, exponent)

## -1, 0 or 1, for the sign of a whole number.
##     hcl.signum(-7) == -1
signum = fn(number) => builtin.hcl_signum(number)

## The greatest number.
##     hcl.max(["10", 9]) == 10
max = fn(numbers) => builtin.hcl_max(numbers)

## The least number.
##     hcl.min(["10", 9]) == 9
min = fn(numbers) => builtin.hcl_min(numbers)

## The whole number that a string spells, in a base from 2 to 62.
##     hcl.parseint("ff", 16) == 255
parseint = fn(text, base) => builtin.hcl_parseint(text, base)

## At most 1024 numbers, for `[end]`, `[start, end]` or `[start, end, step]`. The end is left out.
##     hcl.range([3, 0]) == [3, 2, 1]
range = fn(numbers) => builtin.hcl_range(numbers)
