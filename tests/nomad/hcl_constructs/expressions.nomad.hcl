locals {
  key  = "k"
  rows = [{ a = 1, b = [2] }, { a = 3, b = [4] }]
}

job "expressions" {
  task "t" {
    driver = "other"
    config {
      precedence  = [1 + 2 * 3 - 4 / 8, 10 - 2 - 3, 2 * 3 % 4, true || false && false, 1 < 2 == true]
      signs       = [-7 % 3, 1 - -1, - -1, !!true]
      conversions = ["1" + "2", 1 == "1", 007, 1e3, "${true}", "x${1.10}"]
      unified = [
        true ? 1 : "a",
        true ? [[1]] : [["a"]],
        true ? [1, "a"] : [],
        true ? { a = 1, b = 2 } : { a = "x", b = 3 },
        true ? { a = 1, b = "x" } : {},
        true ? jsondecode("1") : "x",
        true ? null : 1,
      ]
      loops = [
        [for k, v in { b = 1, a = 2 } : "${k}${v}"],
        { for v in ["a", "b", "a"] : v => 1... },
        { for i, v in ["a", "b"] : i => v if i > 0 },
        [for v in local.rows : [for v in v.b : v]],
        [for x, x in ["a"] : x],
      ]
      splats   = [local.rows[*].b[0], local.rows.*.b[0], local.rows.*.b.0, local.rows[0][*].a, null[*]]
      indexes  = [local.rows.0.a, local.rows["0"].a, { "1" = 2 }[1]]
      repeated = [{ a = 1, a = 2, "a" = 3 }, { (local.key) = 1, k = 2 }, { kx = 1, "${local.key}x" = 2 }]
      attempts = [try(local.rows[5], 3), can(local.key + 1), can(var.none), try(local.none, 1)]
      untaken  = false ? var.none : 1
      unknown  = ["${NOMAD_X}", "${ attr.a }x", "${meta["a.b"]}", "${a-b.0}", node.class, upper(foo)]
      escapes  = ["\n\t\"\\\u00e9\U0001F600", "$${a} %%{b} $$ %", "$$${a}", "\u0024{a}", "e\u0301"]
      stripped = ["a ${~ "b" ~} c", "%{ for k, v in { b = 1, a = 2 } }${k}${v}%{ endfor }"]
    }
  }
}
