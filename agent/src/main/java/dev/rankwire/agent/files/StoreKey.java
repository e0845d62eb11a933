package dev.rankwire.agent.files;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * The one key and certificate of a store and of the pods that it serves. Both ends of a connection
 * present it and trust nothing else, so only a holder of the job's Secret can be either.
 */
public final class StoreKey {
  public static final String ALGORITHM = "Ed25519";

  static final String[] PROTOCOLS = {"TLSv1.3"};

  private StoreKey() {}

  /** As the Secret holds it. */
  public static String encode(PrivateKey key, Certificate certificate)
      throws GeneralSecurityException {
    Base64.Encoder base64 = Base64.getEncoder();
    return base64.encodeToString(key.getEncoded())
        + "\n"
        + base64.encodeToString(certificate.getEncoded());
  }

  public static SSLContext contextOf(String encoded) throws IOException {
    try {
      byte[][] parts = encoded.lines().map(Base64.getDecoder()::decode).toArray(byte[][]::new);
      if (parts.length != 2) {
        throw new IllegalArgumentException("it has " + parts.length + " lines");
      }
      PrivateKey key =
          KeyFactory.getInstance(ALGORITHM).generatePrivate(new PKCS8EncodedKeySpec(parts[0]));
      Certificate certificate =
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(parts[1]));
      // It never leaves memory. PKCS12 would spend a tenth of a second on its password.
      KeyStore both = KeyStore.getInstance("JKS");
      both.load(null, null);
      both.setKeyEntry("own", key, new char[0], new Certificate[] {certificate});
      KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
      keys.init(both, new char[0]);
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(both);
      SSLContext context = SSLContext.getInstance(PROTOCOLS[0]);
      context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw TransferException.cannot("use", "the key in the job's Secret", e);
    }
  }
}
