service:
  db: []
keys: { a: [1] }
