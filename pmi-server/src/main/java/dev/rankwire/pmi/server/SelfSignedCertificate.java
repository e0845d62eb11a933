package dev.rankwire.pmi.server;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Instant;
import javax.security.auth.x500.X500Principal;
import org.apache.kerby.asn1.type.Asn1BitString;
import org.apache.kerby.asn1.type.Asn1GeneralizedTime;
import org.apache.kerby.x500.type.Name;
import org.apache.kerby.x500.type.RDNSequence;
import org.apache.kerby.x509.type.AttCertValidityPeriod;
import org.apache.kerby.x509.type.Certificate;
import org.apache.kerby.x509.type.CertificateSerialNumber;
import org.apache.kerby.x509.type.SubjectPublicKeyInfo;
import org.apache.kerby.x509.type.TBSCertificate;

/**
 * A minimal X.509 certificate for an Ed25519 key, because TLS requires one and the JDK has no API
 * to make it. Apache Kerby encodes it. Bouncy Castle, on which Netty's builder rests too, comes in
 * signed jars, whose check would add 0.2 s of CPU time to every {@code rankwire run}.
 */
public final class SelfSignedCertificate {
  /** RFC 5280's date for a certificate that does not expire. */
  private static final Instant NEVER = Instant.parse("9999-12-31T23:59:59Z");

  private SelfSignedCertificate() {}

  public static X509Certificate of(KeyPair keys) throws GeneralSecurityException, IOException {
    SubjectPublicKeyInfo publicKey = new SubjectPublicKeyInfo();
    publicKey.decode(keys.getPublic().getEncoded());
    TBSCertificate content = contentFor(publicKey);

    Signature signer = Signature.getInstance("Ed25519");
    signer.initSign(keys.getPrivate());
    signer.update(content.encode());

    Certificate certificate = new Certificate();
    certificate.setTbsCertificate(content);
    certificate.setSignatureAlgorithm(content.getSignature());
    certificate.setSignature(new Asn1BitString(signer.sign()));
    return (X509Certificate)
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(certificate.encode()));
  }

  private static TBSCertificate contentFor(SubjectPublicKeyInfo publicKey) throws IOException {
    CertificateSerialNumber serial = new CertificateSerialNumber();
    serial.setValue(BigInteger.ONE);
    RDNSequence parts = new RDNSequence();
    parts.decode(new X500Principal("CN=Rankwire").getEncoded());
    Name name = new Name();
    name.setName(parts);
    AttCertValidityPeriod validity = new AttCertValidityPeriod();
    validity.setNotBeforeTime(new Asn1GeneralizedTime(0));
    validity.setNotAfterTime(new Asn1GeneralizedTime(NEVER.toEpochMilli()));

    TBSCertificate content = new TBSCertificate();
    content.setSerialNumber(serial);
    // Ed25519 has one identifier for its keys and its signatures (RFC 8410).
    content.setSignature(publicKey.getAlgorithm());
    content.setIssuer(name);
    content.setValidity(validity);
    content.setSubject(name);
    content.setSubjectPublicKeyInfo(publicKey);
    return content;
  }
}
