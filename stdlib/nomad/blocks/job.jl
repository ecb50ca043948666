let strings = import "../../std/strings.jl"
let api = import "../api.jl"
let inheritance = import "../inheritance.jl"
let rules = import "../rules.jl"
let services = import "../services.jl"
let types = import "../types.jl"
let versions = import "../versions.jl"
let Affinity = import "affinity.jl"
let Constraint = import "constraint.jl"
let Group = import "group.jl"
let Migrate = import "migrate.jl"
let Multiregion = import "multiregion.jl"
let Parameterized = import "parameterized.jl"
let Periodic = import "periodic.jl"
let Reschedule = import "reschedule.jl"
let SecretBlock = import "secret.jl"
let Spread = import "spread.jl"
let Ui = import "ui.jl"
let Update = import "update.jl"
let Vault = import "vault.jl"

## A setting does not apply to the job's `type`, such as `periodic` in a service job or `spread` in
## a system job. Nomad refuses the job or has no use for the setting.
##   both in a job: periodic.crons = ["@daily"]
##   right: type = "batch"
let wrong_job_type = rule("wrong-job-type", "error")

## The job's priority is above 100, which servers refuse unless their `job_max_priority` is raised.
##   wrong in a job: priority = 200
##   right: priority = 100
let priority_too_high = rule("priority-too-high", "error")

let Id = String & satisfies(
  "a name without spaces",
  fn(id) => id != "" && !strings.contains(id, " ") && !strings.contains(id, "\u0000")
)

let only_in = fn(allowed, actual) => wrong_job_type(
  "is only for \(allowed) jobs, but this is a \(actual) job",
  help = "remove it, or change the job's `type`"
)

let not_in_system = wrong_job_type(
  "must be empty in a system job, which runs on every node that it can",
  help = "narrow the nodes with `constraints`"
)

let invalid_full_name = fn(full) => services.invalid_service_name(
  "must come to at most 63 letters, digits and inner dashes, but comes to \"\(full)\"",
  help = "give the service a name that does not depend on the job's, the group's or the task's"
)

{
  ## What identifies the job in its namespace. The job's key by default.
  id: Id? & api.key("ID")
  ## The name that people see. The job's key by default.
  name: types.Name? & api.keeps_zero
  ## Which scheduler places the job: a `service` runs until stopped and a `batch` until done, while
  ## `system` and `sysbatch` do the same on every node.
  type: ("service" | "batch" | "system" | "sysbatch") & api.keeps_zero & api.fixed ?= "service"
  ## The region to run in. Left out, it is the one that the job is sent to.
  region: String?
  ## The namespace to run in. Left out, it is the one that the job is sent to.
  namespace: String?
  ## The pool of nodes to run on. Left out, the namespace decides.
  node_pool: String? & api.restarts
  ## The datacenters to run in, where `*` matches any characters.
  datacenters: List(types.NonEmpty) & api.unordered & api.may_restart ?= ["*"]
  ## Jobs with a higher priority are placed first, and may evict others. Left out or 0, the cluster
  ## decides: usually 50.
  priority: (Int & >= 0 & <= 32766)?
  ## Whether to place all of a plan's allocations or none of them.
  all_at_once: Bool ?= false
  ## Notes of your own, which every task gets as `NOMAD_META_…`.
  meta: types.Pairs & api.block_or_attribute
  ## What a node must be for any group to run on it.
  constraints: List(Constraint) & api.block("constraint") & api.may_restart
  ## Which nodes every group prefers.
  affinities: List(Affinity) & api.block("affinity")
  ## How every group is spread over the nodes.
  spreads: List(Spread) & api.block("spread")
  ## How new versions roll out. A group's own block overrides it field by field.
  update: (Update & inheritance.update)?
  ## How allocations leave a draining node. A group's own block overrides it field by field.
  migrate: (Migrate & inheritance.migrate)?
  ## How failed allocations move to another node. A group's own block overrides it field by field.
  reschedule: Reschedule?
  ## Runs the job on a timetable.
  periodic: Periodic? & api.cannot_be_added
  ## Makes the job a pattern that `nomad job dispatch` starts copies of.
  parameterized: Parameterized? & api.key("ParameterizedJob") & api.cannot_be_added
  ## Runs the job in several regions. Nomad Enterprise only.
  multiregion: Multiregion?
  ## What Nomad's web interface shows about the job.
  ui: Ui? & api.key("UI") & api.since("1.8.0")
  ## Access to Vault, for each task that has no such block, and whose group has none.
  vault: Vault? & api.handed_down
  ## Secrets that every task gets, by name.
  secret: Map(SecretBlock) & api.handed_down & api.labelled & api.since("1.11.0")
  ## The sets of tasks that run together on one node, by name.
  group: Map(Group) & api.key("TaskGroups") & api.labelled & api.implied_around("task")
  ## Merged unchecked into the job's JSON, for fields that are newer than jobc.
  extra_json: { .. }
    & api.merged
    & api.not_in_hcl
    & api.takes_keys(["Stop", "ConsulNamespace", "VaultNamespace"])

  group.[key].name ?= key
  secret.[key].name ?= key

  assert (priority ?? 0) <= 100 else priority_too_high(
    "must be at most 100, but it is \(priority)",
    help = "if your servers raise `job_max_priority`, end the line with `# jobc: ignore`"
  ) at priority

  # What depends on the job's type.

  if type == "service" || type == "system" {
    group.*.restart = { attempts ?= 2, interval ?= "30m" }

    let batch_only = only_in("batch and sysbatch", type)
    assert periodic == null || !periodic.enabled else batch_only at periodic
    assert parameterized == null else batch_only at parameterized
    for g in group {
      assert g.max_run_duration == null else batch_only at g.max_run_duration
    }
  } else {
    group.*.restart = { attempts ?= 3, interval ?= "24h" }

    let no_update = only_in("service and system", type)
    assert update == null else no_update at update
    for g in group {
      assert g.update == null else no_update at g.update
    }
  }

  if type != "service" {
    let no_migrate = only_in("service", type)
    assert migrate == null else no_migrate at migrate
    for g in group {
      assert g.migrate == null else no_migrate at g.migrate
    }
  }

  if type == "system" || type == "sysbatch" {
    let never_moves = only_in("service and batch", type)
    let may_reschedule = type == "sysbatch" && versions.before("1.11.0")
    assert reschedule == null || may_reschedule else never_moves at reschedule
    for g in group {
      assert g.reschedule == null || may_reschedule else never_moves at g.reschedule
      assert g.disconnect?.stop_on_client_after == null
      else never_moves at g.disconnect.stop_on_client_after
    }
  }

  if type == "system" {
    assert len(affinities) == 0 else not_in_system at affinities
    assert len(spreads) == 0 else not_in_system at spreads
    for g in group {
      assert (g.count ?? 1) <= 1
      else wrong_job_type("must be 0 or 1 in a system job, but it is \(g.count)") at g.count
      assert g.scaling == null else only_in("service, batch and sysbatch", type) at g.scaling
      assert len(g.affinities) == 0 else not_in_system at g.affinities
      assert len(g.spreads) == 0 else not_in_system at g.spreads
      for t in g.task {
        assert len(t.affinities) == 0 else not_in_system at t.affinities
      }
    }
  }

  # Service names that Nomad makes from the names around them. A service checks a plain name itself.

  for g in group {
    for s in g.service {
      if !rules.is_final(s.name) {
        let full = services.full_name(s, name ?? id ?? "job", g.name ?? "group", null)
        assert services.is_valid_name(full) else invalid_full_name(full) at s.name
      }
    }
    for t in g.task {
      for s in t.service {
        if !rules.is_final(s.name) {
          let full = services.full_name(s, name ?? id ?? "job", g.name ?? "group", t.name)
          assert services.is_valid_name(full) else invalid_full_name(full) at s.name
        }
      }
    }
  }
}
  & import "../rules/counts.jl"
  & import "../rules/placeholders.jl"
  & import "../rules/unfilled_text.jl"
  & import "../rules/placement.jl"
  & import "../rules/reschedule.jl"
  & import "../rules/rollout.jl"
  & import "../rules/volumes.jl"
  & import "../rules/config.jl"
  & import "../rules/config_variables.jl"
  & import "../rules/field_variables.jl"
  & import "../rules/template_text.jl"
  & import "../rules/embedded.jl"
  & import "../rules/task_surroundings.jl"
