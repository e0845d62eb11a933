# mpirun by its absolute path, and workers with no command. It starts suspended, as under Kueue.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: queued
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  runPolicy: {suspend: true, cleanPodPolicy: Running, backoffLimit: 0}
  mpiReplicaSpecs:
    Launcher:
      template:
        spec:
          containers:
            - name: launcher
              image: rankwire/examples-openmpi:dev
              command: [/usr/bin/mpirun, -np, "2", --bind-to, none, /examples/pi]
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - name: worker
              image: rankwire/examples-openmpi:dev
