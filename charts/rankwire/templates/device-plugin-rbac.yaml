{{- /*
A role cannot name one node or one field, so the policy narrows what the role grants. It applies to
this service account alone. Without the policy there is no role.
*/ -}}
{{- if and .Values.devicePlugin.enabled (include "rankwire.labelsNodes" .) }}
{{- $name := printf "rankwire-rdma-device-plugin-labels.%s" .Release.Namespace }}
{{- $rules := "- {apiGroups: [\"\"], resources: [nodes], verbs: [patch]}" }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name | quote }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [nodes]}
  matchConditions:
    - name: device-plugin
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:rankwire-rdma-device-plugin'
  variables:
    - {name: before, expression: "oldObject.metadata.?labels.orValue({})"}
    - {name: after, expression: "object.metadata.?labels.orValue({})"}
  validations:
    # The API server adds the node's name to the identity of a token that is bound to a pod.
    - expression: >-
        request.userInfo.?extra[?'authentication.kubernetes.io/node-name'].orValue([]) == [object.metadata.name]
      message: the RDMA device plugin may change only the node that its pod runs on
      reason: Forbidden
    - expression: >-
        [variables.before, variables.after].all(labels, labels.all(key,
        key.startsWith('rankwire.dev/rdma.') || variables.before[?key] == variables.after[?key]))
      message: the RDMA device plugin may change only the labels rankwire.dev/rdma.*
      reason: Forbidden
    # The status cannot change here, and the API server owns the rest of the metadata.
    - expression: >-
        object.?spec == oldObject.?spec
        && object.metadata.?annotations == oldObject.metadata.?annotations
        && object.metadata.?finalizers == oldObject.metadata.?finalizers
        && object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences
        && object.metadata.?generateName == oldObject.metadata.?generateName
      message: the RDMA device plugin may change nothing but labels
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name | quote }}
spec:
  policyName: {{ $name | quote }}
  validationActions: [Deny]
---
{{ include "rankwire.grant" (dict "root" $ "component" "rdma-device-plugin" "purpose" "labels" "namespace" "" "rules" $rules) }}
{{- end }}
