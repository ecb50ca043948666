# jobc eval --error-format short
a: Int?= 1
b: >= 1? = 2
c = {} with {} & {}
