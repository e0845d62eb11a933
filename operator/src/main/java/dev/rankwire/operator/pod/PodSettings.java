package dev.rankwire.operator.pod;

import dev.rankwire.crds.DistributionStatus;
import dev.rankwire.crds.RdmaSpec;
import java.util.List;

/**
 * What the installation contributes to every job's pods.
 *
 * @param serverAddress the PMI server as {@code host:port}
 * @param pullSecrets for the distribution's image, by their names in the job's namespace
 */
public record PodSettings(
    String distributionImage,
    String pullPolicy,
    List<String> pullSecrets,
    String serverAddress,
    RdmaSpec rdmaDefaults) {
  public DistributionStatus distribution() {
    return new DistributionStatus(distributionImage, pullPolicy, pullSecrets);
  }
}
