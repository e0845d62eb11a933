package dev.rankwire.pmi.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.util.Locale;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelfSignedCertificateTest {
  /** The certificate holds its dates as text, and these locales have other digits or years. */
  @ParameterizedTest
  @ValueSource(strings = {"en-US", "fa-IR", "ar-EG", "th-TH", "ja-JP-u-ca-japanese"})
  @ResourceLock(Resources.LOCALE)
  void isValidAndSignedByItsOwnKeyInAnyLocale(String locale) throws Exception {
    KeyPair keys = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag(locale));
    X509Certificate certificate;
    try {
      certificate = SelfSignedCertificate.of(keys);
    } finally {
      Locale.setDefault(before);
    }
    certificate.verify(keys.getPublic());
    certificate.checkValidity();
    assertThat(certificate.getPublicKey()).isEqualTo(keys.getPublic());
  }
}
