let private = 2
port = 40 * private
greet = fn(name) => "hello \(name)"
sibling = import "data.json"
