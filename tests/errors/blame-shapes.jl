# jobc check --error-format short
let app = { driver = "docker", config.image = "a:1" }
job.no_group_name.group = { task.app = app }
job.number_for_a_port.group.web = { task.app = app, network.port.http = 80 }
job.text_for_a_list = { datacenters = "dc1", group.web.task.app = app }
job.list_for_a_record.group = [{ name = "web" }]
