let pick = fn(n) =>
if n > 1 then "many"
        else if n > 0
        && true then "one"
      else
 "none"
let long = fn(a,
b) => {
sum = a +
b
}
merged = { a = 1 }
& {
b = 2
}
ready =
      true
   && false
call = long(
1,

2,
  )
list = [
1 +
2
for n in [1] =>
if n > 0 =>
n
]
assert ready
|| true
     else "is not"
     at ready
