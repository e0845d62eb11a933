# Open MPI inside bash -c, after a loop that waits on ssh. The workers run sshd, are probed on its
# port, and get their environment from ~/.bashrc.
apiVersion: v1
kind: ConfigMap
metadata: {name: bashrc}
data:
  bashrc: export DATASET=from-bashrc
---
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: script}
spec:
  slotsPerWorker: 2
  sshAuthMountPath: /home/mpiuser/.ssh
  runPolicy: {backoffLimit: 0}
  mpiReplicaSpecs:
    Launcher:
      template:
        spec:
          containers:
            - name: launcher
              image: rankwire/examples-openmpi:dev
              command: [bash, -c]
              args:
                - |
                  set -e
                  for host in $(/etc/mpi/discover_hosts.sh); do
                    until ssh -o StrictHostKeyChecking=no -p 2222 "$host" true; do sleep 1; done
                  done
                  cat /etc/mpi/hostfile
                  mpirun --hostfile /etc/mpi/hostfile -npernode 1 --bind-to none \
                    sh -c 'echo "$K_MPI_JOB_ROLE `hostname` has $DATASET"'
                  mpirun -np 3 --bind-to none /examples/pi
                  until [ -e /dev/shm/go ]; do sleep 0.5; done
    Worker:
      replicas: 2
      template:
        spec:
          volumes: [{name: bashrc, configMap: {name: bashrc}}]
          containers:
            - name: worker
              image: rankwire/examples-openmpi:dev
              command: [/usr/sbin/sshd, -De, -f, /home/mpiuser/.sshd_config]
              readinessProbe: {tcpSocket: {port: 22}, periodSeconds: 2}
              volumeMounts: [{name: bashrc, subPath: bashrc, mountPath: /home/mpiuser/.bashrc}]
