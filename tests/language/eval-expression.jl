# jobc eval --var n=4 -e [double,len(names),var.n]
var.n ?= 1
double = var.n * 2
names = ["a"]
unread = 1 / 0
