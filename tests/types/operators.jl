let _f = fn(name: String, n: Nat, tags: List(String)) => [
  name * 2
  name + n
  -name
  !n
  n && true
  n =~ 'a'
  name < "b"
  "a" in name
  name with {}
  "\(tags)"
  tags.first
  tags["a"]
  [for x in n => x]
  [for tag in tags => tag / 2]
  if name then 1 else 2
  std.upper(name) - 1
  std.split(name, ",")[0] * 2
  len(tags) + "x"
]
a = 1
