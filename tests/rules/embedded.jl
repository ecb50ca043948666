# What templates make, and scripts for `sh -c`. Each label must be on the faulty line.

let with_task = fn(task) => { group.main.task.app = { driver = "docker", config.image = "a" } & task }
let file = fn(name, text) => with_task({ template."local/\(name)".data = text })
let setting = fn(text) => with_task({ template."local/a" = { data = text, env = true } })

job.env-tab = setting("A=1\t# note")
job.env-open-quote = setting('A="{{ env "NOMAD_DC" }}')
job.env-short-escape = setting('A="C:\users"')
job.env-half-pair = setting('A="\ud83d!"')
job.env-two-spaces = setting("export  A=1")
job.env-in-a-variable = setting('{{ with nomadVar "a" }}A: {{ .a }}{{ end }}')

job.json-trailing-comma = file("a.json", '''
  [
    {{ range $i, $s := service "a" }}{{ if $i }},{{ end }}"{{ .Address }}"{{ end }}
    , "last",
  ]
  ''')
job.json-missing-comma = file("a.json", '{ "a": {{ env "NOMAD_DC" }} "b": 1 }')
job.json-open = file("a.json", '{{ define "a" }}"a": [1]{{ end }}{ {{ template "a" }}')
job.json-after-a-placeholder = file("a.json", '{ "a": ${A}, b: 1 }')

job.yaml-tab = file("a.yml", "a:\n  b: 1\n\tc: 2\n")
job.yaml-twice = file("a.yaml", "a: 1\nb: { a: 1 }\na: 2\n")
job.yaml-colon = file("a.yaml", 'a: {{ env "NOMAD_DC" }}: b: c')
job.yaml-alias = file("a.yaml", "a: *b")
job.yaml-indent = file("a.yaml", '''
  a:
    b: {{ env "NOMAD_DC" }}
   c: 1
  ''')

job.toml-twice = file("a.toml", "[a]\nb = 1\n[a]\n")
job.toml-bare-word = file("a.toml", 'a = http://{{ env "NOMAD_DC" }}')

job.script-apostrophe = file("a", '''
  #!/usr/bin/env bash
  if true; then
    echo it's {{ env "NOMAD_DC" }}
    echo 'done'
  fi
  ''')
job.script-no-fi = file("a", '''
  #!/bin/sh
  echo é
  if true; then
    echo b
  ''')
job.script-stray = file("a", "#!/bin/sh\necho é\ndone\n")

job.commands = with_task({
  config = { entrypoint = ["/bin/bash", "-euo", "pipefail", "-c"], command = "echo $(date" }
  action.a = { command = "sh", args = ["-c", "while true; do sleep 1 done"] }
  service.a.check.a = {
    type = "script"
    command = "env"
    args = ["sh", "-ec", "test -f a && && true"]
    interval = "9s"
    timeout = "1s"
  }
  template."local/a" = {
    data = "a"
    change_mode = "script"
    change_script = { command = "/bin/sh", args = ["-c", 'echo "a'] }
  }
})

# None of these is reported.
job.env-list = setting('{{ range $i, $h := service "a" }}{{ if $i }},{{ else }}A={{ end }}b{{ end }}')
job.env-pairs = setting('{{ key "a" }}' + "\n" + '{{ key "b" }}=1' + "\n" + 'C{{ key "c" }}')
job.env-escapes = setting('A="\ud83d\ude00\{{ key "a" }}\u{{ key "b" }}" # it' + "'s\ta note")
job.env-own-quote = setting('A="a{{ printf "%s\"" (key "a") }}')
job.json-members = file("a.json", '{ {{ key "a" }} "b": 1, {{ key "c" }}: 2{{ key "d" }} }')
job.json-comments = file("a.json", "{\n  \"a\": [1,],\n  // A note.\n}")
job.json-lines = file("a.json", "{}\n{}\n")
job.json-dotnet = file("appsettings.Production.json", '{ "a": 1, }')
job.yaml-nindent = file("a.yaml", '''
  a:{{ key "a" | sprig_nindent 2 }}
  b:{{ key "b" | sprig_nindent 2 }}
  {{ key "anchors" }}
  c: *d
  ''')
job.yaml-second-engine = file("a.yaml", "{% if a %}\na: 1\n{% else %}\na: 2\n{% endif %}")
job.yaml-documents = file("a.yaml", "a: 1\n---\na: !secret b\n")
job.script-payload = file("a", "#!/bin/sh\nexec tclsh \"$0\"\nputs (it's)\n")
job.script-python = file("a.sh", "#!/usr/bin/python3\nprint(1)\n")
job.script-file = with_task({ config.args = ["sh", "local/a", "-c", "it's"] })

# Nor are these, which are past the bounds.
job.many-branches = file("a.json", std.repeat('{{ if key "a" }} {{ end }}', 40) + "[")
job.endless = file("a.json", '{{ define "a" }}[{{ template "a" }}{{ end }}{{ template "a" }}')
job.deep-yaml = file("a.yaml", std.repeat("[", 5000))
job.deep-toml = file("a.toml", "a = " + std.repeat("[", 5000))
job.deep-script = file("a", "#!/bin/sh\n" + std.repeat("{ ", 5000))
job.deep-substitution = file("a", "#!/bin/sh\n" + std.repeat('$(a ")" ', 300) + std.repeat(")", 301))
