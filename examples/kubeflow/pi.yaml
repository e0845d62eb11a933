# A job in Kubeflow's form. It needs the chart's kubeflow.enabled: see docs/guides/kubeflow.md.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: pi
spec:
  slotsPerWorker: 2
  mpiReplicaSpecs:
    Launcher:
      template:
        spec:
          containers:
            - name: launcher
              image: rankwire/examples-openmpi:dev
              command: [mpirun, --bind-to, none, /examples/pi]
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - name: worker
              image: rankwire/examples-openmpi:dev
