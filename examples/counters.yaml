# Tunes the runtime through the tool interface (MPI_T), and counts what it then does.
#   On a cluster:     kubectl apply -f examples/counters.yaml
#   On this machine:  bin/rankwire run -f examples/counters.yaml
apiVersion: rankwire.dev/v1
kind: MPIJob
metadata:
  name: counters
spec:
  pods: 2
  ranksPerPod: 2
  template:
    spec:
      containers:
        - name: main
          image: rankwire/examples:dev
          command: [java, -cp, examples.jar, dev.rankwire.examples.Counters]
          # Rankwire needs none of this. It admits the pods to a restricted namespace.
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
