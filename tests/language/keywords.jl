let = 1
if = 2
else = 3
then = 4
for ?= 5
in += [6]
with.a = 7
assert: Int = 8
warn = 9
unset.a = 10
fn = 11
import = 12
at = 13
as = 14
null = 15
true = 16
read = [self.let, self.if, self.with.a, self.null]
after_a_condition = {
  if true { a = 1 }
  else = 2
}
on_one_line = { for = 1, with = 2, else.b = 3 }
