# Fails twice, so the second attempt needs the first one's pod names. The other job is MultiKueue's.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: elsewhere}
spec:
  runPolicy: {managedBy: kueue.x-k8s.io/multikueue}
  mpiReplicaSpecs:
    Launcher:
      template:
        spec:
          containers: [{name: launcher, image: "rankwire/examples-mpich:dev", command: ["true"]}]
---
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: failing}
spec:
  runPolicy: {backoffLimit: 1, ttlSecondsAfterFinished: 0}
  mpiReplicaSpecs:
    Launcher:
      template:
        spec:
          containers:
            - name: launcher
              image: rankwire/examples-mpich:dev
              command: [ssh, failing-worker-0, exit, "7"]
    Worker:
      replicas: 1
      template:
        spec:
          containers: [{name: worker, image: "rankwire/examples-mpich:dev"}]
