# Measures latency, bandwidth and costs over RDMA between two nodes. See docs/internals/rdma.md.
apiVersion: rankwire.dev/v1
kind: MPIJob
metadata:
  name: rdma-benchmark
spec:
  pods: 2
  rdma: {mode: Required}
  template:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {rankwire.dev/job: rdma-benchmark}
      containers:
        - name: main
          image: rankwire/examples:dev
          command: [java, -jar, benchmarks.jar]
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
