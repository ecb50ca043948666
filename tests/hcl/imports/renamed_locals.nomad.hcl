locals {
  if  = "a"
  if_ = "b"
}

job "names" {
  group "g" {
    task "t" {
      driver = "other"
      user   = "${local.if}${local.if_}"
    }
  }
}
