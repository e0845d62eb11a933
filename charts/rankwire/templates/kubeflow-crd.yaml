{{- /*
Kubeflow's MPIJob, from a generated file, unless the cluster has that CRD from someone else.
Kubeflow's own is told by its generator's annotation, which also shows when it was applied over ours.
*/ -}}
{{- if and .Values.kubeflow.enabled .Values.crds.install .Values.kubeflow.installCrd }}
{{- $present := lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "mpijobs.kubeflow.org" }}
{{- $annotations := dig "metadata" "annotations" dict $present }}
{{- $ours := and (eq (get $annotations "meta.helm.sh/release-name") .Release.Name) (not (hasKey $annotations "controller-gen.kubebuilder.io/version")) }}
{{- if or (empty $present) $ours }}
{{ .Files.Get "files/kubeflow-mpijobs.json" | fromJson | toYaml }}
{{- else }}
{{- $served := list }}
{{- range $present.spec.versions }}
{{- if .served }}{{ $served = append $served .name }}{{ end }}
{{- end }}
{{- if not (has "v2beta1" $served) }}
{{- fail (printf "kubeflow.enabled needs version v2beta1 of the CRD mpijobs.kubeflow.org, and the installed one serves %s. Replace it, or set kubeflow.enabled to false." (join ", " $served)) }}
{{- end }}
{{- end }}
{{- end }}
