let App = { team = String }
let team_of = fn(app: App) => app.team
job.a.group.g = {
  meta.team = team_of({ team = "retail" })
  update: { canary = 1 }
  task.app = { driver = "docker", config.image = "a:1", resources: { cpu: 500, memory: 256 } }
}
