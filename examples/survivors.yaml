# Computes pi although a rank dies halfway: the others share out its work.
#   On a cluster:     kubectl apply -f examples/survivors.yaml
#   On this machine:  bin/rankwire run -f examples/survivors.yaml
apiVersion: rankwire.dev/v1
kind: MPIJob
metadata:
  name: survivors
spec:
  pods: 2
  ranksPerPod: 2
  failurePolicy:
    onRankFailure: Continue
  template:
    spec:
      containers:
        - name: main
          image: rankwire/examples:dev
          command: [java, -cp, examples.jar, dev.rankwire.examples.Survivors]
          # Rankwire needs none of this. It admits the pods to a restricted namespace.
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
