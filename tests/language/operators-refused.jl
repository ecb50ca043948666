words = "a" < "b"
mixed = "1s" < 2
text_and_number = "port " + 80
records = { a = 1 } + { b = 2 }
condition = if 1 then 2 else 3
negated = !"yes"
past_the_end = [1, 2][2]
before_the_start = [1, 2][-1]
fraction = [1, 2][0.5]
of_null = { a = null }.a.b
not_a_function = 3(4)
bad_pattern = "a" =~ '('
substring = "a" in "abc"
loop = [for x in 3 => x]
