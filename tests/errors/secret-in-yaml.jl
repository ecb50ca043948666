a: { pw: Secret } = import "support/anchored.yaml"
b: { pw: Secret } = import "support/alias.yaml"
c: { user: String, pw: Secret } = import "support/tagged.yaml"
