# shellcheck shell=bash
# Packages the chart, and renders it for those who use no Helm.

package_chart() {
  local chart=$OUT/rankwire-$VERSION.tgz
  # `helm package` would record the time.
  write_tarball "$chart" "$SOURCE/charts" rankwire
  cat >"$OUT/install.yaml" <<YAML
# Rankwire $VERSION with its chart's default values: kubectl apply -f install.yaml
# It is for Kubernetes 1.30 or later. On 1.29, install the chart with Helm.
# "kubectl delete -f install.yaml" removes the CRD too, and with it every MPIJob.
apiVersion: v1
kind: Namespace
metadata:
  name: rankwire-system
  labels:
    # The device plugin needs host paths and the host's network.
    pod-security.kubernetes.io/enforce: privileged
YAML
  KUBECONFIG=/dev/null helm template rankwire "$chart" --namespace rankwire-system >>"$OUT/install.yaml"
}
