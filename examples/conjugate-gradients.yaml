# Conjugate gradients, with a nonblocking allreduce behind each matrix product.
#   On a cluster:     kubectl apply -f examples/conjugate-gradients.yaml
#   On this machine:  bin/rankwire run -f examples/conjugate-gradients.yaml
apiVersion: rankwire.dev/v1
kind: MPIJob
metadata:
  name: conjugate-gradients
spec:
  pods: 2
  ranksPerPod: 2
  template:
    spec:
      containers:
        - name: main
          image: rankwire/examples:dev
          command: [java, -cp, examples.jar, dev.rankwire.examples.ConjugateGradients]
          # Rankwire needs none of this. It admits the pods to a restricted namespace.
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
