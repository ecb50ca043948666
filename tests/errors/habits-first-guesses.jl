# jobc eval --error-format short
let f = fn(image) => { name = image }
let g(x) = x
quoted = "{{ env "A" }}"
named = f(image: "a:1")
extended = f("a:1") { count = 3 }
group[name] = 1
yaml: web: 1
memory = 512MB
