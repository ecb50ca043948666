escapes = "\"\\\/\b\f\n\r\t\u00e9\ud83d\ude00"
raw = 'a\n \(b) "c"'
nomad = "${node.class} {{ key \"a\" }} %{ if x } $${y} # no comment"
interpolated = "\(1) \(true) \("a\("b")") \({ a = ")" }.a) \\(plain)"
long = """
  first "\(1 + 1)"

    indented\ttab
  last
  """
kept_indentation = """
    two spaces
  """
raw_long = '''
  it's \n \(raw) """
  '''
empty = """
  """
inserted_as_is = """
  <\("a\nb")>
  """
