apiVersion: v2
name: rankwire
description: Runs MPI jobs on Kubernetes, with no SSH and no launcher pod
type: application
version: 0.1.0
appVersion: 0.1.0
# The CRD's rules use CEL's optional types.
kubeVersion: ">=1.29.0-0"
keywords: [mpi, hpc, rdma]
