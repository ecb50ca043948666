# jobc eval --error-format short --var n=x -e var.n
var.n: Int
