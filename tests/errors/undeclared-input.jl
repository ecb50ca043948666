# jobc eval --var tga=2
var.tag ?= "1"
