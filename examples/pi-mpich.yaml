# A C program built with MPICH. Each rank starts directly, with no mpirun.
#   On a cluster:  kubectl apply -f examples/pi-mpich.yaml
apiVersion: rankwire.dev/v1
kind: MPIJob
metadata:
  name: pi-mpich
spec:
  pods: 2
  ranksPerPod: 2
  scheduling: {onePodPerNode: true}
  template:
    spec:
      containers:
        - name: main
          image: rankwire/examples-mpich:dev
          command: [/examples/pi]
          # Rankwire needs none of this. It admits the pods to a restricted namespace.
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
