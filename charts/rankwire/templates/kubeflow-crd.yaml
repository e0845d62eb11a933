{{- /*
Kubeflow's MPIJob, from a generated file, unless the cluster has that CRD from someone else.
Kubeflow's own is told by its generator's annotation, which also shows when it was applied over ours.

Helm deletes whatever leaves a release, by name, and so would delete a CRD that has replaced ours,
with every job. The ConfigMap tells the next upgrade that the release has held the CRD.
*/ -}}
{{- $wanted := and .Values.kubeflow.enabled .Values.crds.install .Values.kubeflow.installCrd }}
{{- $held := lookup "v1" "ConfigMap" .Release.Namespace "rankwire-kubeflow-crd" }}
{{- $present := dict }}
{{- if or $wanted $held }}
{{- $present = lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "mpijobs.kubeflow.org" }}
{{- end }}
{{- $annotations := dig "metadata" "annotations" dict $present }}
{{- $ours := and (eq (get $annotations "meta.helm.sh/release-name") .Release.Name) (not (hasKey $annotations "controller-gen.kubebuilder.io/version")) }}
{{- if and $wanted (or (empty $present) $ours) }}
{{ .Files.Get "files/kubeflow-mpijobs.json" | fromJson | toYaml }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "rankwire.metadata" (list $ "kubeflow-crd") | nindent 2 }}
{{- else if $present }}
{{- if and $held (ne (get $annotations "helm.sh/resource-policy") "keep") }}
{{- fail "the CRD mpijobs.kubeflow.org has been replaced, and this upgrade would delete the new one with its jobs. First run: kubectl annotate crd mpijobs.kubeflow.org helm.sh/resource-policy=keep" }}
{{- end }}
{{- $served := list }}
{{- range $present.spec.versions }}
{{- if .served }}{{ $served = append $served .name }}{{ end }}
{{- end }}
{{- if and $wanted (not (has "v2beta1" $served)) }}
{{- fail (printf "kubeflow.enabled needs version v2beta1 of the CRD mpijobs.kubeflow.org, and the installed one serves %s. Replace it, or set kubeflow.enabled to false." (join ", " $served)) }}
{{- end }}
{{- end }}
