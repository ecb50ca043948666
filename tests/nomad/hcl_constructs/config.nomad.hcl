locals {
  object = { a = { b = 1 } }
}

job "config" {
  task "t" {
    driver = "other"
    config {
      object        = { b = { c = 1 } }
      list          = [{ c = { d = 1 } }]
      empty_object  = {}
      empty_list    = []
      null          = null
      local         = local.object
      parenthesised = ({ a = 1 })
      loop          = { for k in ["a"] : k => { b = 1 } }
      chosen        = true ? { a = 1 } : { a = 2 }
      called        = merge({ a = { b = 1 } })
      computed      = { (lower("A")) = 1, a = 2 }
      empty {}
      single {
        inner { e = 1 }
        local = local.object
      }
      twice { x = 1 }
      twice {
        x = { y = 1 }
        z { q = 1 }
      }
      labelled "a" "b" { x = 1 }
      labelled "a" "c" { x = 2 }
    }
  }
}
