let ports = { http = 80, admin = 9000 }
conditional = [1, if true => 2, if false => 3]
values = [for port in ports => port]
entries = [for name, port in ports => "\(name):\(port)"]
indexed = [for i, x in ["a", "b"] => [i, x]]
nested = [for a in [1, 2] => for b in [10, 20] => if a + b != 21 => a + b]
if_expression = [if false then 1 else 2]
ranges = [range(3), range(2, 4), range(0), range(4, 2)]
prelude = [len("né"), len([1]), len(ports), keys(ports), str(1.5)]
