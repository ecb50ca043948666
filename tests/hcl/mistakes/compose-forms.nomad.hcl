job "shop" {
  group "web" {
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
        devices = ["/dev/fuse:/dev/fuse:rw"]
        mounts = ["/a:/b"]
        labels = ["a=b"]
        ulimit = { nofile = { soft = 1, hard = 2 } }
        logging = "journald"
        shm_size = "1g"
        command = ["a", "b"]
        extra_hosts = { db = "10.0.0.1" }
        sysctl = ["a=1"]
        volumes = [{ source = "a" }]
      }
      env = ["A=1"]
    }
  }
}
