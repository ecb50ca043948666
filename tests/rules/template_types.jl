# Templates are typed. What every node meets is an error, and what depends on data a warning.

let with_file = fn(file) => {
  vault = {}
  group.main.task.app = { driver = "docker", config.image = "a", template."local/a" = file }
}
let rendering = fn(text) => with_file({ data = text })

job.all-in-one-run = rendering('''
  {{ env "NOMAD_DC" "dc1" }}
  {{ envOrDefault "NOMAD_DC" 4 }}
  {{ if eq env "NOMAD_DC" "dc1" }}{{ end }}
  {{ env "NOMAD_DC" | add 1 }}
  {{ indent (parseInt "2") "a" }}
  {{ sprig_list "a" | join "," }}
  {{ $a := "" }}{{ $a or "b" }}
  {{ range "text" }}{{ end }}
  ''')

job.literals = rendering('''
  {{ regexMatch "(" (env "NOMAD_DC") }}
  {{ parseBool "yes" }}
  {{ range nomadService "db:5432" }}{{ end }}
  {{ with nomadVar "nomad/jobs/${NOMAD_JOB_ID}" }}{{ end }}
  {{ with secret "kv/data" "shop" }}{{ end }}
  ''')

job.what-the-task-waits-for = rendering('''
  {{ with nomadVar "a" }}{{ .user | toUpper }} {{ eq .user "shop" }}{{ end }}
  {{ with secret "kv/a" }}{{ .data.token }}{{ end }}
  ''')

job.before-the-data = rendering('''
  {{ (nomadVar "a").user }}
  {{ (index (nomadService "db") 0).Address }}
  {{ 120 | divide (key "limit" | parseInt) }}
  ''')

job.for-some-data = rendering('''
  {{ range nomadService "db" }}{{ .Adress }}:{{ .Port | toUpper }}{{ end }}
  {{ with service "db" }}{{ .Address }}{{ end }}
  ''')

job.garbled = rendering('''
  {{ .Port }}
  {{ range service "db" }}{{ printf "%s:%s" .Address .Port }}{{ end }}
  ''')

job.strict = with_file({ data = "{{ .Name }}", error_on_missing_key = true })

job.fine = rendering('''
  {{ if false }}{{ toUpper 1 2 }}{{ end }}
  {{ (secret "kv/a").Data.data.token }}
  {{ $all := nomadService "db" }}{{ if and (env "NOMAD_DC") $all }}{{ (index $all 0).Port }}{{ end }}
  {{ $last := "" }}{{ range $all }}{{ $last = . }}{{ end }}{{ if $last }}{{ $last.Port }}{{ end }}
  {{ $seen := sprig_dict }}{{ range $all }}{{ $_ := sprig_set $seen "a" . }}{{ end }}{{ with $seen.a }}{{ .Port }}{{ end }}
  ''')
