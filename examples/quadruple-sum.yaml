# A sum that doubles get wrong, reduced in quadruple precision.
#   On a cluster:     kubectl apply -f examples/quadruple-sum.yaml
#   On this machine:  bin/rankwire run -f examples/quadruple-sum.yaml
apiVersion: rankwire.dev/v1
kind: MPIJob
metadata:
  name: quadruple-sum
spec:
  pods: 2
  ranksPerPod: 2
  template:
    spec:
      containers:
        - name: main
          image: rankwire/examples:dev
          command: [java, -cp, examples.jar, dev.rankwire.examples.QuadrupleSum]
          # Rankwire needs none of this. It admits the pods to a restricted namespace.
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
