# docs/guides/operating.md explains these values.

imagePullPolicy: IfNotPresent
# Names of Secrets in the release's namespace, for the operator's and the device plugin's images.
imagePullSecrets: []

crds:
  # Turn off in every release but one where a cluster has several.
  install: true

rbac:
  # Lets the cluster's "view" role read MPIJobs, and "edit" and "admin" change them.
  aggregate: true

operator:
  image: rankwire/operator:dev
  replicas: 2
  # The only namespace whose jobs this release runs. Empty means all.
  watchNamespace: ""
  logLevel: INFO
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 512Mi}
  podAnnotations: {}
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []

distribution:
  # The init container that copies the JDK, the runtime and the agent into each job's pods.
  image: rankwire/distribution:dev
  # Names of Secrets in each job's namespace, for that image.
  imagePullSecrets: []

jobs:
  # How long a finished job keeps its pods, and so its logs, unless it says so itself. Null means until it is deleted.
  podRetentionSeconds: null

rdma:
  # What a job gets for each of these fields that its spec.rdma leaves out.
  defaults:
    # Null means one rankwire.dev/rdma. A map replaces that, for example {rdma/hca_shared: 1}.
    resources: null
    # For DRA. These replace rankwire.dev/rdma, and must exist in each namespace that runs jobs.
    resourceClaimTemplates: []
    networks: []
    trafficClass: null

kubeflow:
  # Also runs MPIJobs of kubeflow.org/v2beta1. Stop Kubeflow's own operator first: see docs/guides/kubeflow.md.
  enabled: false
  # Installs a CRD for them unless the cluster has one. Turn off where Kubeflow's CRD is installed
  # and the chart is rendered without a look at the cluster, as by "helm template" and Argo CD.
  installCrd: true
  # Gives each of these jobs a PodGroup, and its pods this scheduler: Volcano, SchedulerPlugins, or the
  # name of another scheduler that has the coscheduling plugin.
  gangScheduler: ""

networkPolicy:
  # Admits only jobs' pods to the PMI server.
  enabled: false
  # Further peers, as in a NetworkPolicy: jobs on the host's network need the nodes' ipBlock.
  extraPeers: []

monitoring:
  # These two need the Prometheus Operator's CRDs.
  serviceMonitor:
    enabled: false
  alerts:
    enabled: false
  # A ConfigMap with the label grafana_dashboard, which Grafana's sidecar loads.
  dashboard:
    enabled: false
  # For all three, for example the {release: kube-prometheus-stack} by which a Prometheus selects them.
  labels: {}

devicePlugin:
  enabled: true
  image: rankwire/rdma-device-plugin:dev
  pools:
    - {resource: rankwire.dev/rdma, shares: 64}
  # Opens the devices, to label nodes with their limits and to leave out those that ranks could not use.
  # That makes the plugin's container privileged.
  queryDevices: false
  kubeletPluginFolder: /var/lib/kubelet/device-plugins
  resources:
    requests: {cpu: 10m, memory: 96Mi}
    limits: {memory: 256Mi}
  priorityClassName: system-node-critical
  nodeSelector: {}
  # RDMA nodes often have taints, for their GPUs for example.
  tolerations:
    - {operator: Exists}
