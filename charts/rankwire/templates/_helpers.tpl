{{/* The labels that select one component's pods. Takes the component's name. */}}
{{- define "rankwire.selector" -}}
app.kubernetes.io/name: rankwire
app.kubernetes.io/component: {{ . }}
{{- end }}

{{/* The metadata of a component's objects. Takes (list $ COMPONENT). */}}
{{- define "rankwire.metadata" -}}
{{- $root := first . -}}
name: rankwire-{{ last . }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "rankwire.selector" (last .) | nindent 2 }}
  app.kubernetes.io/instance: {{ $root.Release.Name | quote }}
  app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
{{- end }}

{{/* The same with more labels. Takes (list $ COMPONENT LABELS). */}}
{{- define "rankwire.labelledMetadata" -}}
{{- $metadata := include "rankwire.metadata" (initial .) | fromYaml -}}
{{- merge $metadata (dict "labels" (last .)) | toYaml -}}
{{- end }}

{{/*
Gives a component's service account some rules, in one namespace or, if that is empty, in all.
Takes a dict of root, component, purpose, namespace and rules. The name holds the release's
namespace, so that several releases can share a cluster.
*/}}
{{- define "rankwire.grant" -}}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) -}}
{{- $name := printf "rankwire-%s-%s:%s" .component .purpose .root.Release.Namespace -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $name | quote }}
  {{- with .namespace }}
  namespace: {{ . | quote }}
  {{- end }}
rules:
  {{- .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ $name | quote }}
  {{- with .namespace }}
  namespace: {{ . | quote }}
  {{- end }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name | quote }}}
subjects:
  - {kind: ServiceAccount, name: rankwire-{{ .component }}, namespace: {{ .root.Release.Namespace | quote }}}
{{- end }}

{{/* The pod fields that the components share. Takes (list $ COMPONENT_VALUES). */}}
{{- define "rankwire.placement" -}}
{{- $values := last . -}}
nodeSelector: {{ merge (dict) $values.nodeSelector (dict "kubernetes.io/os" "linux") | toJson }}
tolerations: {{ toJson $values.tolerations }}
{{- with $values.priorityClassName }}
priorityClassName: {{ . | quote }}
{{- end }}
{{- with (first .).Values.imagePullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- end }}

{{/*
Not empty if the device plugin labels nodes. Before 1.30, Kubernetes has neither admission policies
nor the node's name in a pod's token, so nothing could keep the plugin to its own labels.
*/}}
{{- define "rankwire.labelsNodes" -}}
{{- if semverCompare ">=1.30.0-0" .Capabilities.KubeVersion.Version }}true{{ end }}
{{- end }}

{{- define "rankwire.containerSecurity" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: {drop: [ALL]}
seccompProfile: {type: RuntimeDefault}
{{- end }}
