record = { a = 1, b = 2,

      c = { d = 3 },



	e = 4 }
nested = { a = {

    b = 1

} }
arguments = ["--port", "80",
   "--host", "a",
]
records = [{ a = 1 }, { a = 2 },
  { a = 3 }]
hugged = [for a in arguments => {
        name = a
     }]
empty = {

}
