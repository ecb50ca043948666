# Each would mean something else with one space or comma fewer.
let a = Int ? ?
let b = Int ? . x
let c = ! == 1
let d = 1 . x
let signs = [ - == 1,
  2]
let commented = [ - # why
  1]
let e = {} with { unset a.*, b = 1
}
[1, - 1, - -1,
  2]
