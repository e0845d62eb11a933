# MPICH with args and no command: only the image's entrypoint puts pi on the PATH. An init container
# waits on ssh, and the workers prepare themselves before they start sshd.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: entrypoint}
spec:
  mpiImplementation: MPICH
  runPolicy: {backoffLimit: 0}
  mpiReplicaSpecs:
    Launcher:
      template:
        spec:
          initContainers:
            - name: wait
              image: rankwire/examples-mpich:dev
              command:
                - sh
                - -c
                - for host in `cut -d':' -f1 /etc/mpi/hostfile`; do until ssh $host true; do sleep 1; done; echo $host; done
              volumeMounts:
                - {name: mpi-job-config, mountPath: /etc/mpi}
                - {name: ssh-auth, mountPath: /home/mpiuser/.ssh}
          containers:
            - name: launcher
              image: rankwire/examples-mpich:dev
              workingDir: /
              args: [mpirun, -n, "2", sh, -c, "cat /tmp/prepared && pi"]
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - name: worker
              image: rankwire/examples-mpich:dev
              args: [bash, -c, "echo prepared $HOSTNAME >/tmp/prepared && /usr/sbin/sshd -De"]
