# Checks every RDMA port of every node against every other node. See docs/guides/roce.md.
apiVersion: rankwire.dev/v1
kind: MPIJob
metadata:
  name: links
spec:
  pods: 2 # The number of nodes to check
  rdma: {mode: Required}
  scheduling: {onePodPerNode: true}
  backoffLimit: 0
  template:
    spec:
      containers:
        - name: main
          image: rankwire/examples:dev
          command: [java, -jar, benchmarks.jar, links]
          env:
            - name: NODE_NAME
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
