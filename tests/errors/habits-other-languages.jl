# jobc eval --error-format short
a = 1;
b = true and false
e = [1].length
g: List = []
h = “quoted”
let i = fn(port = 80) => port
if a = 1 { j = 1 }
k = if true then 1
l = 1
  + 2
