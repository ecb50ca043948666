# A job's rules on how each task fits what its group and the job say.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"
let inheritance = import "../inheritance.jl"
let rules = import "../rules.jl"
let services = import "../services.jl"
let versions = import "../versions.jl"

## A task's logs may grow as large as its group's ephemeral disk. Nomad refuses the job unless
## `max_files` times `max_file_size` is less than the disk's size.
##   both in a group: task.app.logs = { max_files = 10, max_file_size = 50 }
##   right: ephemeral_disk.size = 1000
let logs_exceed_disk = rule("logs-exceed-disk", "error")

## A task has an identity for logging in to Vault, but no `vault` block that would use it.
##   both in a task: identity.vault_default = { aud = ["vault.io"], ttl = "1h" }
##   right: vault = {}
let unused_vault_identity = rule("unused-vault-identity", "warn")

## Before Nomad 1.10, a task with a `vault` block needs `policies` or an identity for Vault. Nomad
## refuses a job with neither, unless the servers' settings have a `default_identity`.
##   both in jobc.toml: nomad = "1.9.7"
##   wrong in a task: vault = {}
##   right: vault.policies = ["shop"]
let vault_without_policies = rule("vault-without-policies", "warn")

# A role is of use only with an identity, so the servers are likely to have a default one.
let lacks_login = fn(vault, task) =>
  vault != null
  && len(vault.policies) == 0
  && !rules.is_set(vault.role)
  && !lists.any(values(task.identity), fn(i) => strings.starts_with(i.name ?? "", "vault_"))

let default_log_space = 100

# A proxy keeps two files of 2 MB where its block has no use for the numbers.
let or_proxys = fn(number) => if number > 0 then number else 2
let log_space = fn(task) => or_proxys(task.logs.max_files) * or_proxys(task.logs.max_file_size)

{
  let job = self
  let job_has_secrets = len(job.secret) > 0

  if versions.before("1.10.0") {
    for g in job.group {
      for t in g.task {
        let vault = inheritance.vault(job, g, t)
        if lacks_login(vault, t) {
          warn vault_without_policies(
            "has no `policies`, which Nomad \(versions.target) takes only with a workload identity",
            help = "list them, or name a `role` if the servers have a `default_identity`"
          ) at vault
        }
      }
    }
  }

  for g in job.group {
    let tasks = services.tasks_and_proxies(g)
    let disk = g.ephemeral_disk.size
    let shares_secrets = job_has_secrets || len(g.secret) > 0

    # Where a task has left `logs` alone, the line to change is the group's.
    assert disk > default_log_space || !lists.any(tasks, fn(t) => log_space(t) == default_log_space)
    else logs_exceed_disk(
      "must be more than a task's \(default_log_space) MB of logs, but it is \(disk)",
      help = "raise it, or lower `logs.max_files` or `logs.max_file_size` in each task"
    ) at g.ephemeral_disk.size

    for t in tasks {
      let space = log_space(t)
      assert space < disk || space == default_log_space else logs_exceed_disk(
        "must take less than the disk's \(disk) MB, but may take \(space) MB",
        help = "lower `max_files` or `max_file_size`, or raise the group's `ephemeral_disk.size`"
      ) at t.logs
    }

    for t in g.task {
      if shares_secrets || len(t.secret) > 0 {
        let secrets = values(job.secret) + values(g.secret) + values(t.secret)
        for s in lists.duplicates(secrets, fn(s) => s.name ?? "") {
          fail rules.duplicate_block_name(
            "must differ from those of the other secrets of the task, its group and its job"
          ) at s.name
        }
        for s in secrets {
          assert s.provider != "vault" || inheritance.vault(job, g, t) != null
          else rules.invalid_secret(
            "can be \"vault\" only for a task with access to Vault",
            help = "add a `vault` block to the task, its group or the job"
          ) at s.provider
        }
      }

      for i in t.identity {
        if strings.starts_with(i.name ?? "", "vault_") && inheritance.vault(job, g, t) == null {
          warn unused_vault_identity(
            "is for logging in to Vault, which the task does not use",
            help = "add a `vault` block, or remove the identity"
          ) at i
        }
      }

      if t.consul != null && rules.is_set(g.consul?.partition) {
        assert !rules.is_set(t.consul.partition) || t.consul.partition == g.consul.partition
        else rules.invalid_task(
          "must be the group's, \"\(g.consul.partition)\", but it is \"\(t.consul.partition)\"",
          fix = g.consul.partition
        ) at t.consul.partition
      }
    }
  }
}
