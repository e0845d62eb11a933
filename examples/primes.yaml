# Counts primes, sharing out the work through a window.
#   On a cluster:     kubectl apply -f examples/primes.yaml
#   On this machine:  bin/rankwire run -f examples/primes.yaml
apiVersion: rankwire.dev/v1
kind: MPIJob
metadata:
  name: primes
spec:
  pods: 2
  ranksPerPod: 2
  template:
    spec:
      containers:
        - name: main
          image: rankwire/examples:dev
          command: [java, -cp, examples.jar, dev.rankwire.examples.Primes]
          # Rankwire needs none of this. It admits the pods to a restricted namespace.
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
