{{- $rdma := deepCopy .Values.rdma.defaults }}
{{- if not (or (kindIs "map" $rdma.resources) $rdma.resourceClaimTemplates) }}
{{- $_ := set $rdma "resources" (dict "rankwire.dev/rdma" 1) }}
{{- end }}
{{- /* "helm upgrade --reuse-values" leaves out the values that an earlier chart lacked. */}}
{{- $retention := (.Values.jobs).podRetentionSeconds }}
{{- /* Kubernetes would wait 5 minutes to replace a replica on a lost node. The user's come first, and win. */}}
{{- $placement := deepCopy .Values.operator }}
{{- range list "unreachable" "not-ready" }}
{{- $brief := dict "key" (print "node.kubernetes.io/" .) "operator" "Exists" "effect" "NoExecute" "tolerationSeconds" 2 }}
{{- $_ := set $placement "tolerations" (append (default list $placement.tolerations) $brief) }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "rankwire.metadata" (list $ "operator") | nindent 2 }}
spec:
  replicas: {{ .Values.operator.replicas }}
  selector:
    matchLabels:
      {{- include "rankwire.selector" "operator" | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "rankwire.selector" "operator" | nindent 8 }}
        # Agents bind their proof to the TLS session, so no proxy may stand between.
        sidecar.istio.io/inject: "false"
      annotations: {{ merge (dict) .Values.operator.podAnnotations (dict "linkerd.io/inject" "disabled") | toJson }}
    spec:
      serviceAccountName: rankwire-operator
      enableServiceLinks: false
      {{- include "rankwire.placement" (list $ $placement) | nindent 6 }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "rankwire.selector" "operator" | nindent 14 }}
      containers:
        - name: operator
          image: {{ .Values.operator.image | quote }}
          imagePullPolicy: {{ .Values.imagePullPolicy }}
          env:
            - name: JAVA_TOOL_OPTIONS
              value: >-
                -XX:MaxRAMPercentage=55 -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData
                -XX:+UseStringDeduplication -XX:+ExitOnOutOfMemoryError --sun-misc-unsafe-memory-access=allow
            - name: RANKWIRE_OPERATOR_NAMESPACE
              value: {{ .Release.Namespace | quote }}
            - name: RANKWIRE_OPERATOR_WATCH_NAMESPACE
              value: {{ .Values.operator.watchNamespace | quote }}
            - name: RANKWIRE_OPERATOR_LOG_LEVEL
              value: {{ .Values.operator.logLevel }}
            - name: RANKWIRE_OPERATOR_DISTRIBUTION_IMAGE
              value: {{ .Values.distribution.image | quote }}
            - name: RANKWIRE_OPERATOR_PULL_POLICY
              value: {{ .Values.imagePullPolicy }}
            - name: RANKWIRE_OPERATOR_PULL_SECRETS
              value: {{ join "," .Values.distribution.imagePullSecrets | quote }}
            - name: RANKWIRE_OPERATOR_RDMA_DEFAULTS
              value: {{ toJson $rdma | quote }}
            {{- if not (kindIs "invalid" $retention) }}
            - name: RANKWIRE_OPERATOR_POD_RETENTION_SECONDS
              value: {{ int64 $retention | quote }}
            {{- end }}
            - name: RANKWIRE_OPERATOR_KUBEFLOW
              value: {{ .Values.kubeflow.enabled | quote }}
            - name: RANKWIRE_OPERATOR_KUBEFLOW_GANG
              value: {{ .Values.kubeflow.gangScheduler | quote }}
          ports:
            - {name: pmi, containerPort: 7471}
            - {name: metrics, containerPort: 8080}
          startupProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 600
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 10
            failureThreshold: 6
          resources: {{ toJson .Values.operator.resources }}
          securityContext:
            runAsNonRoot: true
            {{- include "rankwire.containerSecurity" . | nindent 12 }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "rankwire.metadata" (list $ "operator") | nindent 2 }}
spec:
  selector:
    {{- include "rankwire.selector" "operator" | nindent 4 }}
  ports:
    - {name: pmi, port: 7471, targetPort: pmi}
    - {name: metrics, port: 8080, targetPort: metrics}
{{- if gt (int .Values.operator.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "rankwire.metadata" (list $ "operator") | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "rankwire.selector" "operator" | nindent 6 }}
{{- end }}
