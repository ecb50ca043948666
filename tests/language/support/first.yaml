file: first
later_file: first
flag: first
db: { host: first, port: 1 }
