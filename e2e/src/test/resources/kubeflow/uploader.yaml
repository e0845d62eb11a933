# The first attempt fails. In the second, the launcher's uploader is awaited, and the worker's
# monitor, which never ends, is not.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: uploader}
spec:
  mpiReplicaSpecs:
    Launcher:
      template:
        spec:
          containers:
            - name: launcher
              image: rankwire/examples-mpich:dev
              command: [sh, -c, "echo attempt $ATTEMPT; [ $ATTEMPT = 2 ]"]
              env:
                - name: ATTEMPT
                  valueFrom: {fieldRef: {fieldPath: "metadata.labels['rankwire.dev/attempt']"}}
            - name: uploader
              image: rankwire/examples-mpich:dev
              command: [sh, -c, "trap exit TERM; until [ -e /dev/shm/go ]; do sleep 0.5; done; echo UPLOADED"]
    Worker:
      replicas: 1
      template:
        spec:
          containers:
            - {name: worker, image: "rankwire/examples-mpich:dev"}
            - name: monitor
              image: rankwire/examples-mpich:dev
              command: [sh, -c, "trap 'exit 9' TERM; while :; do sleep 0.5; done"]
