
   # First.   


   # Second.
      ## Documented.
a = {    # Beside the brace.

# Above.
b = 1,   # After a comma.
c = # Before a value.
# Still before.
2

# Last inside.

}   #tight
d = len(   # Beside.
[] # One.
# Two.
)
e = {
# Alone.
}
waived = {
  a = 1, b = 2 # jobc: ignore
  c = 3, d = 4 # not a waiver
}

# The end.

