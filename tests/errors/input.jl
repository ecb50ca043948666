# jobc eval --var-file support/list.yaml
var.tag ?= "1"
