# Four ranks write one file together. With more than one pod, replace the emptyDir with a
# ReadWriteMany claim, so that all of them see the same file.
#   On a cluster:     kubectl apply -f examples/shared-file.yaml
#   On this machine:  bin/rankwire run -f examples/shared-file.yaml
apiVersion: rankwire.dev/v1
kind: MPIJob
metadata:
  name: shared-file
spec:
  pods: 1
  ranksPerPod: 4
  template:
    spec:
      volumes:
        - {name: data, emptyDir: {}}
      containers:
        - name: main
          image: rankwire/examples:dev
          command: [java, -cp, examples.jar, dev.rankwire.examples.SharedFile, /var/tmp]
          volumeMounts:
            - {name: data, mountPath: /var/tmp}
          # Rankwire needs none of this. It admits the pods to a restricted namespace.
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
