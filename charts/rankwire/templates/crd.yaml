{{- /* A template, because Helm never upgrades what is in crds/. The file is generated. */ -}}
{{- if .Values.crds.install }}
{{ .Files.Get "files/mpijobs.json" | fromJson | toYaml }}
{{- end }}
