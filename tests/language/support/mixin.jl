tags += ["mixin"]
