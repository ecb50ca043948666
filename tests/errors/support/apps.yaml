web:
  timeout: 30s
api:
  timeout: 30
