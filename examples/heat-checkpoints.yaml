# The heat solver, with a checkpoint every 50 steps and when it is preempted. A new attempt, or a
# new run, goes on from the newest one. With more than one pod, the claim must be ReadWriteMany.
#   On a cluster:     kubectl apply -f examples/heat-checkpoints.yaml
#   On this machine:  bin/rankwire run -f examples/heat-checkpoints.yaml
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: heat-checkpoints
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: rankwire.dev/v1
kind: MPIJob
metadata:
  name: heat-checkpoints
spec:
  pods: 1
  ranksPerPod: 4
  backoffLimit: 3
  template:
    spec:
      # The time that ranks have to finish a step and save.
      terminationGracePeriodSeconds: 60
      securityContext: {fsGroup: 65532}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: heat-checkpoints}}
      containers:
        - name: main
          image: rankwire/examples:dev
          command: [java, -cp, examples.jar, dev.rankwire.examples.Heat]
          args: ["200", "300", /var/tmp/heat-checkpoints, "50"]
          volumeMounts:
            - {name: data, mountPath: /var/tmp}
          # Rankwire needs none of this. It admits the pods to a restricted namespace.
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
