count = 1
if count == 1 { warn "one copy is not highly available" at count }
