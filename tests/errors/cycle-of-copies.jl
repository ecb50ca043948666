{} with { a = self }
