{{- define "rankwire.rules.jobs" -}}
- {apiGroups: [rankwire.dev], resources: [mpijobs], verbs: [get, list, watch, delete]}
- {apiGroups: [rankwire.dev], resources: [mpijobs/status, mpijobs/finalizers], verbs: [update]}
- {apiGroups: [""], resources: [pods], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [""], resources: [secrets], verbs: [create, delete]}
- {apiGroups: [""], resources: [events], verbs: [create]}
- {apiGroups: [scheduling.volcano.sh, scheduling.x-k8s.io], resources: [podgroups], verbs: [create, delete]}
- {apiGroups: [""], resources: [limitranges, resourcequotas], verbs: [list, watch]}
- {apiGroups: [kueue.x-k8s.io], resources: [workloads], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [kueue.x-k8s.io], resources: [workloads/status], verbs: [patch]}
- {apiGroups: [kueue.x-k8s.io], resources: [localqueues], verbs: [get, list, watch]}
{{- if .Values.kubeflow.enabled }}
- {apiGroups: [kubeflow.org], resources: [mpijobs], verbs: [get, list, watch]}
- {apiGroups: [kubeflow.org], resources: [mpijobs/status, mpijobs/finalizers], verbs: [update]}
- {apiGroups: [""], resources: [services], verbs: [create]}
{{- end }}
{{- end }}
{{- define "rankwire.rules.nodes" -}}
- {apiGroups: [""], resources: [nodes], verbs: [list, watch]}
- {apiGroups: [node.k8s.io], resources: [runtimeclasses], verbs: [list, watch]}
- {apiGroups: [scheduling.k8s.io], resources: [priorityclasses], verbs: [list]}
- {apiGroups: [kueue.x-k8s.io], resources: [clusterqueues, resourceflavors], verbs: [get, list, watch]}
- {apiGroups: [kueue.x-k8s.io], resources: [workloadpriorityclasses], verbs: [get]}
{{- end }}
{{- define "rankwire.rules.self" -}}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
- {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [rankwire-operator], verbs: [get, update, patch]}
- {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch]}
- {apiGroups: [""], resources: [secrets], verbs: [create]}
- {apiGroups: [""], resources: [secrets], resourceNames: [rankwire-operator-key], verbs: [get]}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "rankwire.metadata" (list $ "operator") | nindent 2 }}
{{- range $purpose, $namespace := dict "jobs" .Values.operator.watchNamespace "nodes" "" "self" .Release.Namespace }}
{{- $rules := include (print "rankwire.rules." $purpose) $ }}
---
{{ include "rankwire.grant" (dict "root" $ "component" "operator" "purpose" $purpose "namespace" $namespace "rules" $rules) }}
{{- end }}
