# shellcheck shell=bash
# Storage for claims. The cluster has no provisioner, so volumes are made ahead, in the nodes' shared folder.

SPARE_VOLUMES=8

# A volume serves one claim only, so each start makes up for those that have been used.
offer_volumes() {
  local spare name
  spare=$(kubectl get persistentvolumes -o jsonpath='{.items[?(@.status.phase=="Available")].metadata.name}' | wc -w)
  for (( ; spare < SPARE_VOLUMES; spare++)); do
    name=volume-$(date +%s%N)
    install -d -m 777 "$SHARED/volumes/$name"
    cat <<YAML
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: $name}
spec:
  accessModes: [ReadWriteOnce, ReadWriteMany]
  capacity: {storage: 100Gi}
  hostPath: {path: /shared/volumes/$name}
YAML
  done >"$STATE/volumes.yaml"
  [[ ! -s $STATE/volumes.yaml ]] || kubectl create -f "$STATE/volumes.yaml" >/dev/null
}
