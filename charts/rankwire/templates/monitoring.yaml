{{- $monitoring := .Values.monitoring | default dict }}
{{- $labels := $monitoring.labels | default dict }}
{{- if ($monitoring.serviceMonitor).enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "rankwire.labelledMetadata" (list $ "operator" $labels) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "rankwire.selector" "operator" | nindent 6 }}
  endpoints:
    - {port: metrics, path: /metrics}
{{- end }}
{{- if ($monitoring.alerts).enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "rankwire.labelledMetadata" (list $ "alerts" $labels) | nindent 2 }}
spec:
  {{- .Files.Get "files/alerts.yaml" | replace "RELEASE_NAMESPACE" .Release.Namespace | nindent 2 }}
{{- end }}
{{- if ($monitoring.dashboard).enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "rankwire.labelledMetadata" (list $ "dashboard" (merge (dict) $labels (dict "grafana_dashboard" "1"))) | nindent 2 }}
data:
  rankwire.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
