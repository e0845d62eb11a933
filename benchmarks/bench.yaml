# Measures messages, collectives and windows between two pods. See docs/guides/bench.md.
apiVersion: rankwire.dev/v1
kind: MPIJob
metadata:
  name: bench
spec:
  pods: 2
  template:
    spec:
      containers:
        - name: main
          image: rankwire/examples:dev
          command: [rankwire, bench, --max-size, 1M]
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
