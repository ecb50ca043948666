pair = { a = b, b = a }
through_braces = { inner = { value = inner.value } }
through_self = { a = self.a + 1 }
let loop = loop + 1
binding = loop
condition = { if a == 1 { a = 1 } }
contains_itself = { me = self }
