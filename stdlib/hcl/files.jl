# Paths and files. A file is found from the folder of the file that holds the call, or failing that
# from the working folder.

## The last name in the path.
##     hcl.basename("a/b.conf") == "b.conf"
basename = fn(path) => builtin.hcl_basename(path)

## The path without its last name.
##     hcl.dirname("a/b.conf") == "a"
dirname = fn(path) => builtin.hcl_dirname(path)

## The path from the root. As in Nomad, a relative one starts at the working folder.
##     hcl.abspath("/a/../b") == "/b"
abspath = fn(path) => builtin.hcl_abspath(path)

## The path with `home` in place of a leading `~`. Only an HCL job may leave `home` out for such a path.
##     hcl.pathexpand("~/a", "/home/ann") == "/home/ann/a"
pathexpand = fn(path, home ?= null) => builtin.hcl_pathexpand(path, home)

## The text of a UTF-8 file.
##     hcl.try([hcl.file("absent.conf"), "none"]) == "none"
file = fn(path) => builtin.hcl_file(path)

## The bytes of a file, in Base64.
##     hcl.try([hcl.filebase64("absent.png"), "none"]) == "none"
filebase64 = fn(path) => builtin.hcl_filebase64(path)

## Whether there is such a file. A folder is an error.
##     !hcl.fileexists("absent.conf")
fileexists = fn(path) => builtin.hcl_fileexists(path)

## The set of paths in a folder that match a pattern with `*`, `**`, `?`, `[a-z]` and `{a,b}`.
##     hcl.fileset(".", "*.{jl,hcl}") == ["example.jl"]
fileset = fn(folder, pattern) => builtin.hcl_fileset(folder, pattern)
