/**
 * Kubeflow's MPIJob, {@code kubeflow.org/v2beta1}: a model of the resource, and its translation
 * into the internal job description.
 */
package dev.rankwire.crds.kubeflow;
