# The text of templates. Each label must be on the faulty part, inside the string.

let with_file = fn(file) => {
  group.main.task.app = { driver = "docker", config.image = "a", template."local/a" = file }
}
let rendering = fn(text) => with_file({ data = text })
let setting = fn(text) => with_file({ data = text, env = true })
let port = 80
let password: Secret = "hunter2"

job.several = rendering("""
  listen \(port) {{ env "NOMAD_DC" | toUper }}
    {{ with $a := env "NOMAD_DC" }}{{ $a }}{{ end }}
    {{ $a }} {{ "x" | upper }}
  """)
job.escapes = rendering("a\n\"\u00e9\" {{ env \"A\" }} {{ evn \"A\" }}")
job.imported = rendering(import "template_text.tpl" as text)
job.secret = rendering("{{ \(password) }}")
job.delimiters = with_file({ data = "{{ a [[ b ]]", left_delimiter = "[[", right_delimiter = "]]" })
job.no-vault = rendering('{{ with secret "a" }}{{ end }}')
job.denied = rendering('{{ plugin "a" }}')

job.unclosed = rendering('{{ env "NOMAD_DC" }')
job.no-end = rendering("{{ if true }}{{ range loop 2 }}{{ end }}")
job.stray-end = rendering("{{ if true }}{{ end }}{{ end }}")
job.two-elses = rendering("{{ if true }}{{ else }}{{ else }}{{ end }}")
job.mixed-else = rendering("{{ with 1 }}{{ else if true }}{{ end }}")
job.break = rendering("{{ range loop 2 }}{{ else }}{{ break }}{{ end }}")
job.inner-define = rendering('{{ if true }}{{ define "a" }}{{ end }}{{ end }}')
job.define-scope = rendering('{{ $a := 1 }}{{ define "a" }}{{ $a }}{{ end }}')
job.undefined = rendering('{{ template "a" }}')
job.nameless = rendering("{{ template . }}")
job.comment = rendering("{{/* a */ }}")
job.string = rendering('{{ env "A }}')
job.escape = rendering('{{ regexMatch "\d" "1" }}')
job.quotes = rendering("{{ env 'HOME' }}")
job.number = rendering("{{ print 10s }}")
job.dash = rendering("{{ .Data.api-key }}")
job.call = rendering('{{ env("A") }}')
job.parenthesis = rendering('{{ len (env "NOMAD_DC" }}')
job.empty = rendering("{{ if }}{{ end }}")

job.env-line = setting("""
  # Fine.
  export A="{{ env "NOMAD_DC" }}"
  {{ with nomadVar "B" -}}
  B: {{ . }}
  {{ end }}
  """)
job.env-name = setting("A=1\nlog-level=2")
job.env-quote = setting("A=it's")
job.env-escape = setting('A="C:\dir"')

job.fine = { vault = {} } & setting('''
  {{- /* }} */ -}}
  {{ range $i, $s := service "db" -}}
  DB_{{ $i }}={{ if eq $i 0 }}first{{ else if gt -1.5e3 1. }}{{ continue }}{{ end }}
  {{ end }}
  {{ with secret "a" }}A={{ (index .Data `}}`).b | sprig_quote }}{{ else with 'x' }}B=1{{ end }}
  LIST={{ range loop 2 }}a b,{{ end }} c
  ''')
