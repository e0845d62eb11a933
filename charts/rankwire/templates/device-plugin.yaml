{{- if .Values.devicePlugin.enabled }}
{{- $labels := not (empty (include "rankwire.labelsNodes" .)) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "rankwire.metadata" (list $ "rdma-device-plugin") | nindent 2 }}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  {{- include "rankwire.metadata" (list $ "rdma-device-plugin") | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "rankwire.selector" "rdma-device-plugin" | nindent 6 }}
  updateStrategy:
    rollingUpdate: {maxUnavailable: 10%}
  template:
    metadata:
      labels:
        {{- include "rankwire.selector" "rdma-device-plugin" | nindent 8 }}
    spec:
      serviceAccountName: rankwire-rdma-device-plugin
      automountServiceAccountToken: {{ $labels }}
      enableServiceLinks: false
      # GID types and interface names differ between network namespaces.
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- include "rankwire.placement" (list $ .Values.devicePlugin) | nindent 6 }}
      containers:
        - name: plugin
          image: {{ .Values.devicePlugin.image | quote }}
          imagePullPolicy: {{ .Values.imagePullPolicy }}
          env:
            {{- if $labels }}
            - name: RANKWIRE_NODE_NAME
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
            {{- end }}
            - name: RANKWIRE_SYSFS
              value: /host/sys
            - name: RANKWIRE_RDMA_POOLS
              value: {{ toJson .Values.devicePlugin.pools | quote }}
          resources: {{ toJson .Values.devicePlugin.resources }}
          securityContext:
            # The kubelet's folder of sockets belongs to root.
            runAsUser: 0
            {{- if .Values.devicePlugin.queryDevices }}
            # Nothing less lets a container open a device that no device plugin has given it.
            privileged: true
            readOnlyRootFilesystem: true
            {{- else }}
            {{- include "rankwire.containerSecurity" . | nindent 12 }}
            {{- end }}
          volumeMounts:
            - {name: sockets, mountPath: /var/lib/kubelet/device-plugins}
            - {name: sys, mountPath: /host/sys, readOnly: true}
            {{- if .Values.devicePlugin.queryDevices }}
            - {name: devices, mountPath: /dev/infiniband}
            {{- end }}
      volumes:
        - name: sockets
          hostPath: {path: {{ .Values.devicePlugin.kubeletPluginFolder | quote }}}
        - name: sys
          hostPath: {path: /sys}
        {{- if .Values.devicePlugin.queryDevices }}
        # A privileged container's own /dev would lack the devices that are added later.
        - name: devices
          hostPath: {path: /dev/infiniband, type: DirectoryOrCreate}
        {{- end }}
{{- end }}
