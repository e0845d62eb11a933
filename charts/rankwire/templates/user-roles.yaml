{{- if .Values.rbac.aggregate }}
{{- $groups := ternary "[rankwire.dev, kubeflow.org]" "[rankwire.dev]" .Values.kubeflow.enabled }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rankwire-view:{{ .Release.Namespace }}
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - {apiGroups: {{ $groups }}, resources: [mpijobs, mpijobs/status], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rankwire-edit:{{ .Release.Namespace }}
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - {apiGroups: {{ $groups }}, resources: [mpijobs], verbs: [create, update, patch, delete, deletecollection]}
{{- end }}
