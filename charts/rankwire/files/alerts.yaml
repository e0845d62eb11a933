groups:
  - name: rankwire
    rules:
      - alert: RankwireHasNoLeader
        expr: absent(rankwire_leader{namespace="RELEASE_NAMESPACE"} == 1)
        for: 5m
        labels: {severity: critical, namespace: "RELEASE_NAMESPACE"}
        annotations:
          summary: No replica of Rankwire's operator leads, so no job starts or restarts.
          description: Running jobs go on. Look at the operator's pods, and check that Prometheus scrapes them.
      - alert: RankwireHasSeveralLeaders
        expr: sum by (namespace) (rankwire_leader{namespace="RELEASE_NAMESPACE"}) > 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Several replicas of Rankwire's operator lead, so jobs may not start.
          description: Delete the operator's pods, except the one that holds the Lease rankwire-operator.
      - alert: RankwireNearsItsPodLimit
        expr: max by (namespace) (rankwire_pods{namespace="RELEASE_NAMESPACE"} / rankwire_pods_limit) > 0.9
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Jobs have {{ $value | humanizePercentage }} of the pods that the operator's memory holds.
          description: Delete finished jobs, set the chart's jobs.podRetentionSeconds, or raise operator.resources.limits.memory.
      - alert: RankwireJobsAreOftenDisrupted
        expr: >-
          sum by (namespace, job_namespace)
          (increase(rankwire_namespace_restarts_total{namespace="RELEASE_NAMESPACE", cause="disruption"}[1h])) > 10
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Jobs in {{ $labels.job_namespace }} restarted after more than 10 disruptions in an hour.
          description: Their status.endedAttempts names the pods and the causes.
      - alert: RankwireJobsDoNotRestart
        expr: >-
          sum by (namespace, job_namespace)
          (rankwire_namespace_jobs{namespace="RELEASE_NAMESPACE", phase="Restarting"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: For 30 minutes, some job in {{ $labels.job_namespace }} has been waiting to restart.
          description: If its reason is StopUnconfirmed, delete the lost node or give it the out-of-service taint.
