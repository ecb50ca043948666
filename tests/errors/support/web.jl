fn(memory): stanza.group => {
  task.app = { driver = "docker", config.image = "a:1", resources.memory = memory * 2 }
}
