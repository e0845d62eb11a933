{{- /* A template, because Helm never upgrades what is in crds/. The file is generated. */ -}}
{{- if .Values.crds.install }}
{{- $crd := .Files.Get "files/mpijobs.json" | fromJson }}
{{- /* Kubernetes 1.29 would refuse the field, and 1.30 would drop it. */}}
{{- if semverCompare "<1.31.0-0" .Capabilities.KubeVersion.Version }}
{{- $_ := unset (first $crd.spec.versions) "selectableFields" }}
{{- end }}
{{ toYaml $crd }}
{{- end }}
