# A function runs when the file is read, long before the node knows a variable's value.
job "shop" {
  meta { input = "in/report.csv" }
  group "web" {
    task "app" {
      driver = "docker"
      config { image = "shop:1.0" }
      env {
        FILE   = basename("${NOMAD_META_input}")
        FOLDER = split("/", NOMAD_META_input)[0]
        PASSED = format("%s.bak", "${NOMAD_META_input}")
        BESIDE = replace("a_b/${NOMAD_DC}", "a_b", "a-b")
      }
    }
  }
}
