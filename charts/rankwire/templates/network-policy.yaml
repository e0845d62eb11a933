{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "rankwire.metadata" (list $ "operator") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "rankwire.selector" "operator" | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8080}]
    - ports: [{port: 7471}]
      from:
        - podSelector:
            matchExpressions: [{key: rankwire.dev/job, operator: Exists}]
          {{- with .Values.operator.watchNamespace }}
          namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: {{ . | quote }}}
          {{- else }}
          namespaceSelector: {}
          {{- end }}
        {{- range .Values.networkPolicy.extraPeers }}
        - {{ toJson . }}
        {{- end }}
{{- end }}
