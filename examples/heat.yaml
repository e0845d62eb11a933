# A 2-D heat solver that checks itself against a serial run.
#   On a cluster:     kubectl apply -f examples/heat.yaml
#   On this machine:  bin/rankwire run -f examples/heat.yaml
apiVersion: rankwire.dev/v1
kind: MPIJob
metadata:
  name: heat
spec:
  pods: 2
  ranksPerPod: 2
  template:
    spec:
      containers:
        - name: main
          image: rankwire/examples:dev
          command: [java, -cp, examples.jar, dev.rankwire.examples.Heat]
          # Rankwire needs none of this. It admits the pods to a restricted namespace.
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
