let lib = import "@platform/lib.jl"

job.backup = {
  type = "batch"
  periodic = { crons = ["0 3 * * *"], prohibit_overlap = true }
  group.dump = {
    volume.backups = { type = "host", source = "backups" }
    task.dump = {
      driver = "docker"
      config = { image = "shop/backup:1.3.0", args = ["--keep", "7", "/backups"] }
      volume_mount.backups.destination = "/backups"
      template."local/services.env" = lib.addresses({ DB_ADDR = "postgres" })
    }
  }
}
