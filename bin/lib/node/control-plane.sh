# shellcheck shell=bash
# The control plane, as plain processes of node0. It leaves everyone's credentials in /shared.

PKI=/etc/kubernetes/pki

# write_kubeconfig FILE_NAME USER [GROUP]
write_kubeconfig() {
  kubeadm kubeconfig user --config /etc/kubernetes/kubeadm.yaml --client-name "$2" ${3:+--org "$3"} \
    >"/shared/$1.conf"
}

issue_credentials() {
  local version format=v1beta4 quick_keys='encryptionAlgorithm: ECDSA-P256'
  version=$(kubeadm version -o short | grep -oE '^v[0-9.]+')
  if [[ $version == v1.29.* || $version == v1.30.* ]]; then format=v1beta3 quick_keys=; fi
  # Without a version, kubeadm would ask the internet for one.
  cat >/etc/kubernetes/kubeadm.yaml <<YAML
apiVersion: kubeadm.k8s.io/$format
kind: InitConfiguration
localAPIEndpoint: {advertiseAddress: $CONTROL_PLANE}
nodeRegistration: {name: node0, criSocket: "unix:///run/containerd/containerd.sock"}
---
apiVersion: kubeadm.k8s.io/$format
kind: ClusterConfiguration
kubernetesVersion: $version
$quick_keys
networking: {serviceSubnet: 10.96.0.0/16}
YAML
  kubeadm init phase certs all --config /etc/kubernetes/kubeadm.yaml >/dev/null
  cp $PKI/ca.crt /shared/
  write_kubeconfig admin admin system:masters
  write_kubeconfig proxy system:kube-proxy
  write_kubeconfig controllers system:kube-controller-manager
  write_kubeconfig scheduler system:kube-scheduler
  local index
  for ((index = 0; index < MAX_NODES; index++)); do
    write_kubeconfig "node$index" "system:node:node$index" system:nodes
  done
  chmod 600 /shared/*.conf
}

start_api_server() {
  local etcd=http://127.0.0.1:2379
  start etcd --data-dir /run/etcd --listen-client-urls $etcd --advertise-client-urls $etcd
  start kube-apiserver --etcd-servers $etcd --advertise-address "$CONTROL_PLANE" \
    --service-cluster-ip-range 10.96.0.0/16 --authorization-mode Node,RBAC --allow-privileged \
    --enable-admission-plugins NodeRestriction,OwnerReferencesPermissionEnforcement \
    --client-ca-file $PKI/ca.crt \
    --tls-cert-file $PKI/apiserver.crt --tls-private-key-file $PKI/apiserver.key \
    --kubelet-client-certificate $PKI/apiserver-kubelet-client.crt \
    --kubelet-client-key $PKI/apiserver-kubelet-client.key --kubelet-preferred-address-types InternalIP \
    --service-account-issuer https://kubernetes.default.svc.cluster.local \
    --service-account-key-file $PKI/sa.pub --service-account-signing-key-file $PKI/sa.key
  export KUBECONFIG=/shared/admin.conf
  until kubectl get --raw /readyz >/dev/null 2>&1; do sleep 0.5; done
  kubectl create clusterrolebinding apiserver-to-kubelet --clusterrole system:kubelet-api-admin \
    --user kube-apiserver-kubelet-client
}

# Names outside the cluster are looked up nowhere.
start_dns() {
  cat >/etc/Corefile <<COREFILE
.:53 {
  bind $CONTROL_PLANE
  errors
  kubernetes cluster.local in-addr.arpa {
    kubeconfig /shared/admin.conf admin@kubernetes
  }
}
COREFILE
  start coredns -conf /etc/Corefile
}

start_control_plane() {
  issue_credentials
  start_api_server
  start kube-controller-manager --kubeconfig /shared/controllers.conf --leader-elect=false \
    --secure-port 0 --use-service-account-credentials \
    --root-ca-file $PKI/ca.crt --service-account-private-key-file $PKI/sa.key
  start kube-scheduler --kubeconfig /shared/scheduler.conf --leader-elect=false --secure-port 0
  start_dns
  touch /shared/control-plane.started
}
