{{- /*
GKE admits pods of the system's priority classes outside kube-system only where a quota covers them.
This one counts nothing but such pods, so it asks nothing of any pod, and is too high to be reached.
*/ -}}
{{- $classes := list .Values.operator.priorityClassName }}
{{- if .Values.devicePlugin.enabled }}
{{- $classes = append $classes .Values.devicePlugin.priorityClassName }}
{{- end }}
{{- $critical := list }}
{{- range list "system-cluster-critical" "system-node-critical" }}
{{- if has . $classes }}{{ $critical = append $critical . }}{{ end }}
{{- end }}
{{- if $critical }}
apiVersion: v1
kind: ResourceQuota
metadata:
  {{- include "rankwire.metadata" (list $ "critical-pods") | nindent 2 }}
spec:
  hard: {pods: 1G}
  scopeSelector:
    matchExpressions:
      - {scopeName: PriorityClass, operator: In, values: {{ toJson $critical }}}
{{- end }}
