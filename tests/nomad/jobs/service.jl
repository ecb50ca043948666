# The fields of services and their checks.

job.service = {
  group.consul = {
    network = { mode = "bridge", port.http = {}, port.grpc = {} }
    service.front = {
      name = "shop-front"
      port = "http"
      address_mode = "alloc"
      tags = ["web", "v1"]
      canary_tags = ["canary"]
      enable_tag_override = true
      meta.version = 2
      canary_meta.version = 3
      tagged_addresses.wan = "203.0.113.7"
      weights = { passing = 5, warning = 2 }
      on_update = "ignore"
      task = "app"
      kind = "api-gateway"
      identity = { aud = ["consul.io"], ttl = "1h" }
      check.web = {
        name = "front page"
        type = "http"
        interval = "15s"
        timeout = "3s"
        path = "/health?deep=100%"
        protocol = "https"
        method = "POST"
        body = "{}"
        header = { Accept = ["text/plain", "text/html"], X-Probe = ["1"] }
        address_mode = "alloc"
        tls_server_name = "shop.example.com"
        tls_skip_verify = true
        initial_status = "warning"
        success_before_passing = 2
        failures_before_warning = 3
        failures_before_critical = 4
        on_update = "ignore_warnings"
        notes = "Asks the database too"
        advertise = "unused"
        check_restart = { limit = 3, grace = "1m", ignore_warnings = true }
      }
      check.rpc = {
        type = "grpc"
        port = "grpc"
        interval = "10s"
        timeout = "1s"
        grpc_service = "shop.Cart"
        grpc_use_tls = true
      }
      check.disk = {
        type = "script"
        task = "app"
        interval = "1m"
        timeout = "5s"
        command = "/bin/check"
        args = ["--disk"]
      }
    }
    service.outside = { address = "db.example.com", port = 5432 }
    task.app = {
      driver = "docker"
      config.image = "shop:1"
      service."${JOB}-${TASK}" = {
        port = 8080
        address_mode = "driver"
        check.open = { type = "tcp", address_mode = "driver", interval = "10s", timeout = "2s" }
      }
    }
  }
  group.nomad = {
    network.port.http = {}
    task.app = {
      driver = "custom"
      service.cart = {
        provider = "nomad"
        port = "http"
        check.ready =
          { type = "http", path = "/ready", method = "head", interval = "5s", timeout = "1s" }
      }
    }
  }
}
