# What only one job can have: an ID, a static port on a node, a volume's one writer, its own variables.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"
let entries = import "entries.jl"
let placement = import "placement.jl"

## Two files have a job with the same ID, namespace and region. Nomad takes them for one job, so running
## one replaces the other. Overlays of one base are versions of one job, and are not reported.
##   both in the command: jobc check .
##   both in jobc.toml: name = "shop"
##   both in a job: id = "shop"
##   wrong in cart.jl: job.shop.group.web.task.app = { driver = "docker", config.image = "cart:1.0" }
##   right: job.cart.group.web.task.app = { driver = "docker", config.image = "cart:1.0" }
let job_in_two_files = rule("job-in-two-files", "warn")

## Two jobs need one static port on the same node: a system job runs on the other's nodes, or both are tied
## to one node. The job that comes second is not placed there.
##   both in a job: type = "system"
##   both in a group: network.port.http.static = 9100
##   both in example.jl: job.probe.group.web.task.app = { driver = "docker", config.image = "probe:1.0" }
##   wrong: job.probe.group.web.network.port.http.static = 9100
##   right: job.probe.group.web.network.port.http.static = 9101
let port_collision = rule("port-collision", "warn")

## Two jobs have the same static port, so they cannot run on one node. That is harmless where there are
## nodes enough; turn this rule on for a small cluster.
##   both in a group: network.port.http.static = 8080
##   both in example.jl: job.wiki.group.web.task.app = { driver = "docker", config.image = "wiki:1.0" }
##   wrong: job.wiki.group.web.network.port.http.static = 8080
##   right: job.wiki.group.web.network.port.http.static = 8081
let shared_static_port = rule("shared-static-port", "off")

## Two jobs write to a volume whose `access_mode` allows one writer. While one runs, the other is not placed.
##   both in a group: volume.data = { type = "host", source = "orders", access_mode = "single-node-single-writer" }
##   both in example.jl: job.wiki.group.web.task.app = { driver = "docker", config.image = "wiki:1.0" }
##   both: job.wiki.group.web.volume.data = { type = "host", source = "orders" }
##   right: job.wiki.group.web.volume.data.read_only = true
let second_volume_writer = rule("second-volume-writer", "warn")

## A task reads a variable under another job's path. With ACLs on, a task may read only `nomad/jobs` and the
## paths of its own job, group and task, unless a policy gives it more. The template then never renders.
##   both in example.jl: job.db.group.db.task.db = { driver = "docker", config.image = "db:1.0" }
##   wrong in a task: template."local/a".data = '{{ with nomadVar "nomad/jobs/db" }}{{ .key }}{{ end }}'
##   right: template."local/a".data = '{{ with nomadVar "nomad/jobs/shop" }}{{ .key }}{{ end }}'
let foreign_variable = rule("foreign-variable", "warn")

let identified = fn(jobs) => [
  for one in jobs => if entries.are_known([one.region, one.namespace, one.id]) => { job = one, it.at = ["id"] }
]

ids = fn(jobs) => [
  for same in lists.group_by(identified(jobs), fn(one) => entries.identity(one.job)) => if len(same) > 1 =>
    # Within one file, `duplicate-job` has said it.
    for one in lists.unique(same, fn(it) => it.job.base) =>
      if one.job.base != same[0].job.base && one.job.file != same[0].job.file => entries.finding(
        one,
        job_in_two_files(
          "is that of the job in \(same[0].job.file) too, so running one replaces the other",
          "remove one, list it under `exclude` in jobc.toml, or give it another `id` or `namespace`"
        ),
        same[0],
        "the same ID"
      )
]

# A job that is run by hand may be meant for a time when the other is stopped, and two batch jobs take turns.
let is_lasting = fn(job) => job.type in ["service", "system"]
let contends = fn(one) => (is_lasting(one.job) || one.job.is_periodic == true) && one.nodes != null
let compete = fn(one, other) => entries.are_rivals(one.job, other.job) && (is_lasting(one.job) || is_lasting(other.job))

let with_nodes = fn(one) => { job = one.job, it = one.it, nodes = placement.of(one.job, one.it.group) }

# The first of the others that passes the test. Of two that pass it for each other, only the later gets one.
let rival = fn(one, others, test) => lists.find(
  others,
  fn(other) => compete(one, other) && test(one, other) && (other.job.number < one.job.number || !test(other, one))
)

let some = fn(claims) => entries.few(lists.unique(claims, fn(one) => "\(one.job.base) \(one.nodes.key)"))

# Makes a function that gives a few claims on the same nodes as one claim. `some` may have passed them over.
let neighbours_among = fn(claims) => (
  let index = { for key, alike in lists.group_by(claims, fn(one) => one.nodes.key) { "\(key)" = some(alike) } },
  fn(one) => index[one.nodes.key]
)

let is_system = fn(one) => one.job.type == "system"

let is_blocked_by = fn(one, other) =>
  is_system(other) && (if is_system(one) then placement.overlap(one.nodes, other.nodes) else placement.covers(other.nodes, one.nodes))
  || placement.share_a_node(one.nodes, other.nodes)

let on_port = fn(one, other, broken, why, help) => entries.finding(
  { job = one.job, it.at = one.it.at + ["static"] },
  broken("is \(one.it.static), which \(entries.job_of(other, one)) \(why)", help),
  { job = other.job, it.at = other.it.at + ["static"] },
  "the same port"
)

let of_one_port = fn(same) => (
  let systems = some(lists.filter(same, is_system)),
  let neighbours = neighbours_among(same),
  let any = some(same),
  [
    for one in same => for found in (
      let certain = rival(one, systems + neighbours(one), is_blocked_by),
      let possible = rival(one, neighbours(one) + any, fn(a, b) => placement.overlap(a.nodes, b.nodes) && !is_blocked_by(b, a)),
      if certain != null then [on_port(
        one, certain, port_collision,
        if is_system(certain) then "takes on every node that it runs on" else "takes on the same node",
        "choose another port, or keep the jobs on different nodes"
      )]
      else [if possible != null => on_port(one, possible, shared_static_port, "has too", "they cannot run on one node")]
    ) => found
  ]
)

ports = fn(jobs) => (
  let claims = [
    for one in entries.of(jobs, fn(job) => job.ports) =>
      if (one.it.static ?? 0) > 0 && one.it.ignore_collision == false && entries.is_known(one.it.host_network) => one
  ],
  [
    for same in lists.group_by(claims, fn(one) => entries.key([one.job.region, one.it.host_network, one.it.static])) =>
      if len(same) > 1 => for found in of_one_port(lists.filter(lists.map(same, with_nodes), contends)) => found
  ]
)

# On a host volume, "single-node-writer" does not limit the writers.
let single_writer = {
  host = ["single-node-single-writer"]
  csi = ["single-node-writer", "single-node-single-writer", "multi-node-single-writer"]
}
let is_exclusive = fn(one) => one.it.access_mode in single_writer[one.it.type]

# Host volumes of one name on different nodes are different volumes.
let shuts_out = fn(one, other) =>
  (is_exclusive(one) || is_exclusive(other)) && (one.it.type == "csi" || placement.overlap(one.nodes, other.nodes))

let of_one_volume = fn(same) => (
  let others = some(lists.filter(same, is_exclusive)) + some(same),
  let neighbours = neighbours_among(same),
  [
    for one in same => for other in [rival(one, others + neighbours(one), shuts_out)] => if other != null => entries.finding(
      one,
      second_volume_writer(
        "is \"\(one.it.source)\", which allows one writer, and \(entries.job_of(other, one)) writes to it too",
        "give each job a volume of its own, or make one `read_only`"
      ),
      other,
      "the other writer"
    )
  ]
)

volumes = fn(jobs) => (
  let writers = [
    for one in entries.of(jobs, fn(job) => job.volumes) =>
      if one.it.read_only == false && one.it.type in ["host", "csi"]
        && entries.are_known([one.it.source, one.it.per_alloc, one.job.namespace]) => one
  ],
  let volume = fn(one) => entries.key([
    one.job.region, one.job.namespace, one.it.type, one.it.source + (if one.it.per_alloc then "[0]" else "")
  ]),
  [
    for same in lists.group_by(writers, volume) => if len(same) > 1 && lists.any(same, is_exclusive) =>
      for found in of_one_volume(lists.filter(lists.map(same, with_nodes), contends)) => found
  ]
)

let is_under = fn(path, id) => strings.starts_with("\(path)/", "nomad/jobs/\(id)/")

let is_elsewhere = fn(one) =>
  entries.are_known([one.it.path, one.it.namespace, one.job.id, one.job.namespace])
  && strings.starts_with(one.it.path, "nomad/jobs/")
  && !(is_under(one.it.path, one.job.id) && one.it.namespace == one.job.namespace)

# If a job reads a path of its own that names none of its groups, the cluster has no ACLs, or has a
# policy for that path.
let is_opened = fn(path, parts, owner) =>
  len(parts) > 3
  && !lists.any(owner.groups ?? [], fn(group) => group.name == parts[3])
  && lists.any(owner.variables ?? [], fn(it) => it.path == path)

let reading = fn(one, owners) => (
  let parts = strings.split(one.it.path, "/"),
  let found = entries.under(owners, entries.key([one.it.namespace, parts[2]])),
  [
    if len(found) > 0 && !is_opened(one.it.path, parts, found[0].job) => entries.finding(
      one,
      foreign_variable(
        "reads \"\(one.it.path)\", which belongs to \(entries.job_of(found[0], one))",
        "with ACLs on, give this job a policy for it, or keep the value under \"nomad/jobs/\(one.job.id)\""
      ),
      found[0],
      "the job whose variable it is"
    )
  ]
)

variables = fn(jobs) => (
  let owners = lists.group_by(identified(jobs), fn(one) => entries.key([one.job.namespace, one.job.id])),
  [
    for one in entries.of(jobs, fn(job) => job.variables) => if is_elsewhere(one) =>
      for found in reading(one, owners) => found
  ]
)
