# Two ranks spawn three workers, which the agents start in the same two pods.
#   On a cluster:     kubectl apply -f examples/workers.yaml
#   On this machine:  bin/rankwire run -f examples/workers.yaml
apiVersion: rankwire.dev/v1
kind: MPIJob
metadata:
  name: workers
spec:
  pods: 2
  ranksPerPod: 1
  template:
    spec:
      containers:
        - name: main
          image: rankwire/examples:dev
          command: [java, -cp, examples.jar, dev.rankwire.examples.Workers]
          # Rankwire needs none of this. It admits the pods to a restricted namespace.
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
