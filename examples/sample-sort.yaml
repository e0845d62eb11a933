# Sorts a million keys with one all-to-all.
#   On a cluster:     kubectl apply -f examples/sample-sort.yaml
#   On this machine:  bin/rankwire run -f examples/sample-sort.yaml
apiVersion: rankwire.dev/v1
kind: MPIJob
metadata:
  name: sample-sort
spec:
  pods: 2
  ranksPerPod: 2
  template:
    spec:
      containers:
        - name: main
          image: rankwire/examples:dev
          command: [java, -cp, examples.jar, dev.rankwire.examples.SampleSort]
          # Rankwire needs none of this. It admits the pods to a restricted namespace.
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
