job "shop" {
  constrant {
    attribute = "${attr.kernel.name}"
    value     = "linux"
  }
  group "web" {
    constraint {
      attribute = "${node.class}"
      value     = "web"
    }
    constraint {
      attribute = "${node.class}"
      operator  = "regex"
      value     = "w.*"
    }
    task "app" {
      driver = "exec"
      config {
        command = "x"
      }
    }
  }
}
