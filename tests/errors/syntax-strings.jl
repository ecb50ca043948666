# jobc eval --error-format short
escape = "\d+"
open = "never closed
one_line = """text"""
indentation = """
  enough
 too little
  """
open_interpolation = "\(1"
