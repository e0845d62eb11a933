# For `promtool test rules`. The namespace "other" has another release.
rule_files: [rules.yaml]
tests:
  - name: a change of leader, a quick restart, a few disruptions and another release's troubles raise nothing
    interval: 1m
    input_series:
      - {series: 'rankwire_leader{namespace="rankwire-system", pod="a"}', values: 1x10 0x60}
      - {series: 'rankwire_leader{namespace="rankwire-system", pod="b"}', values: 0x12 1x58}
      - {series: 'rankwire_pods{namespace="rankwire-system"}', values: 89x70}
      - {series: 'rankwire_pods_limit{namespace="rankwire-system"}', values: 100x70}
      - {series: 'rankwire_namespace_jobs{namespace="rankwire-system", job_namespace="team", phase="Restarting"}', values: 1x20 0x50}
      - {series: 'rankwire_namespace_jobs{namespace="rankwire-system", job_namespace="team", phase="Running"}', values: 1x70}
      - {series: 'rankwire_namespace_restarts_total{namespace="rankwire-system", job_namespace="team", cause="disruption"}', values: 0x20 5x50}
      - {series: 'rankwire_namespace_restarts_total{namespace="rankwire-system", job_namespace="team", cause="failure"}', values: 0+5x70}
      - {series: 'rankwire_leader{namespace="other", pod="a"}', values: 1x70}
      - {series: 'rankwire_leader{namespace="other", pod="b"}', values: 1x70}
      - {series: 'rankwire_namespace_jobs{namespace="other", job_namespace="team", phase="Restarting"}', values: 1x70}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[70m])', eval_time: 70m, exp_samples: []}

  - name: followers alone are no leader
    interval: 1m
    input_series:
      - {series: 'rankwire_leader{namespace="rankwire-system", pod="a"}', values: 0x10}
      - {series: 'rankwire_leader{namespace="other", pod="a"}', values: 1x10}
    promql_expr_test: &no-leader
      - expr: ALERTS{alertstate="firing"}
        eval_time: 10m
        exp_samples:
          - {value: 1, labels: 'ALERTS{alertname="RankwireHasNoLeader", alertstate="firing", namespace="rankwire-system", severity="critical"}'}

  - name: nor is an operator that has gone
    interval: 1m
    input_series:
      - {series: 'rankwire_leader{namespace="rankwire-system", pod="a"}', values: 1 1 stale}
    promql_expr_test: *no-leader

  - name: each other trouble raises its alert
    interval: 1m
    input_series:
      - {series: 'rankwire_leader{namespace="rankwire-system", pod="a"}', values: 1x40}
      - {series: 'rankwire_leader{namespace="rankwire-system", pod="b"}', values: 1x40}
      - {series: 'rankwire_pods{namespace="rankwire-system"}', values: 95x40}
      - {series: 'rankwire_pods_limit{namespace="rankwire-system"}', values: 100x40}
      - {series: 'rankwire_namespace_jobs{namespace="rankwire-system", job_namespace="team", phase="Restarting"}', values: 1x40}
      - {series: 'rankwire_namespace_restarts_total{namespace="rankwire-system", job_namespace="team", cause="disruption"}', values: 0+1x40}
    promql_expr_test:
      - expr: sum by (alertname, job_namespace) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - {value: 1, labels: '{alertname="RankwireHasSeveralLeaders"}'}
          - {value: 1, labels: '{alertname="RankwireNearsItsPodLimit"}'}
          - {value: 1, labels: '{alertname="RankwireJobsAreOftenDisrupted", job_namespace="team"}'}
          - {value: 1, labels: '{alertname="RankwireJobsDoNotRestart", job_namespace="team"}'}
    alert_rule_test:
      - alertname: RankwireNearsItsPodLimit
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: rankwire-system}
            exp_annotations:
              summary: Jobs have 95% of the pods that the operator's memory holds.
              description: Delete finished jobs, set the chart's jobs.podRetentionSeconds, or raise operator.resources.limits.memory.
