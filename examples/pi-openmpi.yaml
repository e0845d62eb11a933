# A C program built with Open MPI. It is the container's command, and needs no mpirun.
#   On a cluster:  kubectl apply -f examples/pi-openmpi.yaml
apiVersion: rankwire.dev/v1
kind: MPIJob
metadata:
  name: pi-openmpi
spec:
  pods: 2
  ranksPerPod: 2
  scheduling: {onePodPerNode: true}
  template:
    spec:
      containers:
        - name: main
          image: rankwire/examples-openmpi:dev
          command: [/examples/pi]
          # Rankwire needs none of this. It admits the pods to a restricted namespace.
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
