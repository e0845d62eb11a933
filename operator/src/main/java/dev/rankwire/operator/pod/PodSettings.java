package dev.rankwire.operator.pod;

import dev.rankwire.crds.DistributionStatus;
import dev.rankwire.crds.RdmaSpec;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the installation contributes to every job's pods.
 *
 * @param serverAddress the PMI server as {@code host:port}
 * @param pullSecrets for the distribution's image, by their names in the job's namespace
 * @param podRetention for a job that sets none, or null to keep its pods
 */
public record PodSettings(
    String distributionImage,
    String pullPolicy,
    List<String> pullSecrets,
    String serverAddress,
    RdmaSpec rdmaDefaults,
    @Nullable Duration podRetention) {
  public DistributionStatus distribution() {
    return new DistributionStatus(distributionImage, pullPolicy, pullSecrets);
  }
}
