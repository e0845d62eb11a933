package dev.rankwire.operator.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.Credential;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Base64;
import java.util.HexFormat;

/**
 * Derives each attempt's credential from one key in the operator's namespace. Any replica can do so
 * at any time, and so the operator needs no right to read the Secrets of jobs' namespaces.
 */
public final class Credentials {
  private static final String SECRET_NAME = "rankwire-operator-key";
  private static final String SECRET_KEY = "key";

  private final Credential root;

  Credentials(Credential root) {
    this.root = root;
  }

  /** Reads the key, which the first replica ever to start creates. */
  public static Credentials load(KubernetesClient client, String namespace) {
    Secret fresh =
        new SecretBuilder()
            .withNewMetadata()
            .withName(SECRET_NAME)
            .withNamespace(namespace)
            .endMetadata()
            .withImmutable(true)
            .addToStringData(SECRET_KEY, Credential.generate().text())
            .build();
    if (client.resource(fresh).get() == null) {
      Requests.ignoring(Requests.CONFLICT, client.resource(fresh)::create);
    }
    String encoded = client.resource(fresh).require().getData().get(SECRET_KEY);
    if (encoded == null) {
      throw new IllegalStateException(
          "the Secret "
              + SECRET_NAME
              + " has no entry '"
              + SECRET_KEY
              + "'. Delete it, and a new one is made.");
    }
    return new Credentials(
        Credential.parse(new String(Base64.getDecoder().decode(encoded), UTF_8)));
  }

  Credential of(AttemptId attempt) {
    return Credential.parse(
        HexFormat.of().formatHex(root.sign(attempt.toString().getBytes(UTF_8))));
  }
}
