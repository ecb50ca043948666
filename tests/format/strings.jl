a = {
plain = """  
one
  two  

   
"""
        deep = """
            \(1+2) and \( {
b = 1
}.b ) then
   
            
              
            # text
            """
raw = '''
	\(x)
		tab
	'''
empty = """
         """
outer = """
 \("""
      inner
      """)!
 """
}
