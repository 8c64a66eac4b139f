// Bouncy Castle as an outside check. Each line of input is a command and its arguments, and each
// answer is one line. Numbers and octets are in hex, points as in SEC 1, and a curve is its OID.
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.math.BigInteger;
import java.security.Security;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.ua.DSTU4145NamedCurves;
import org.bouncycastle.asn1.ua.DSTU4145Params;
import org.bouncycastle.asn1.ua.DSTU4145PointEncoder;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x9.ECNamedCurveTable;
import org.bouncycastle.crypto.DSA;
import org.bouncycastle.crypto.agreement.ECMQVBasicAgreement;
import org.bouncycastle.crypto.digests.GOST3411Digest;
import org.bouncycastle.crypto.params.*;
import org.bouncycastle.crypto.signers.DSTU4145Signer;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.util.encoders.Hex;

public class BouncyCastle {
  public static void main(String[] arguments) throws Exception {
    Security.addProvider(new BouncyCastleProvider());
    var input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      System.out.println(answer(line.split(" ")));
    }
  }

  static Object answer(String[] words) throws Exception {
    switch (words[0]) {
      case "gost_hash": // message
        return gostHash(Hex.decode(words[1]));
      case "verify_by_certificate": // certificate, message, signature as in certificates
        return verifyByCertificate(Hex.decode(words[1]), Hex.decode(words[2]), Hex.decode(words[3]));
      case "verify_by_key": // SubjectPublicKeyInfo, message, signature in DER
        return verifyByKey(Hex.decode(words[1]), Hex.decode(words[2]), Hex.decode(words[3]));
      default:
        return onCurve(curve(words[1]), words);
    }
  }

  static Object onCurve(ECDomainParameters curve, String[] words) {
    DSA scheme = words[0].startsWith("dstu") ? new DSTU4145Signer() : new ECDSASigner();
    switch (words[0]) {
      case "ecdsa_sign":
      case "dstu_sign": // curve, d, digest; gives r and s
        scheme.init(true, privateKey(curve, words[2]));
        BigInteger[] made = scheme.generateSignature(Hex.decode(words[3]));
        return made[0].toString(16) + " " + made[1].toString(16);
      case "ecdsa_verify":
      case "dstu_verify": // curve, key, digest, r, s
        try {
          scheme.init(false, publicKey(curve, words[2]));
        } catch (IllegalArgumentException invalidKey) {
          return false;
        }
        return scheme.verifySignature(Hex.decode(words[3]), number(words[4]), number(words[5]));
      case "dstu_compress": // curve, point; gives big-endian octets
        return Hex.toHexString(DSTU4145PointEncoder.encodePoint(publicKey(curve, words[2]).getQ()));
      case "mqv": // curve, d, ephemeral d, peer's key, peer's ephemeral key
        var mqv = new ECMQVBasicAgreement();
        mqv.init(new MQVPrivateParameters(privateKey(curve, words[2]), privateKey(curve, words[3])));
        var peer = new MQVPublicParameters(publicKey(curve, words[4]), publicKey(curve, words[5]));
        return mqv.calculateAgreement(peer).toString(16);
      default:
        throw new IllegalArgumentException("there is no command " + words[0]);
    }
  }

  // GOST 34.311, with the S-box that DSTU 4145 takes by default.
  static String gostHash(byte[] message) {
    byte[] packed = DSTU4145Params.getDefaultDKE(), box = new byte[2 * packed.length];
    for (int i = 0; i < box.length; i++) box[i] = (byte) (packed[i / 2] >> (i % 2 == 0 ? 4 : 0) & 15);
    var hash = new GOST3411Digest(box);
    byte[] digest = new byte[hash.getDigestSize()];
    hash.update(message, 0, message.length);
    hash.doFinal(digest, 0);
    return Hex.toHexString(digest);
  }

  static boolean verifyByCertificate(byte[] certificate, byte[] message, byte[] signature)
      throws Exception {
    var factory = CertificateFactory.getInstance("X.509", "BC");
    var verifier = Signature.getInstance("GOST3411withDSTU4145LE", "BC");
    verifier.initVerify(factory.generateCertificate(new ByteArrayInputStream(certificate)).getPublicKey());
    verifier.update(message);
    return verifier.verify(new DEROctetString(signature).getEncoded());
  }

  static boolean verifyByKey(byte[] key, byte[] message, byte[] signature) throws Exception {
    var verifier = Signature.getInstance("GOST3411withDSTU4145LE", "BC");
    verifier.initVerify(BouncyCastleProvider.getPublicKey(SubjectPublicKeyInfo.getInstance(key)));
    verifier.update(message);
    return verifier.verify(signature);
  }

  static ECDomainParameters curve(String dotted) {
    var oid = new ASN1ObjectIdentifier(dotted);
    ECDomainParameters dstu = DSTU4145NamedCurves.getByOID(oid);
    return dstu != null ? dstu : new ECDomainParameters(ECNamedCurveTable.getByOID(oid));
  }

  static BigInteger number(String hex) {
    return new BigInteger(hex, 16);
  }

  static ECPrivateKeyParameters privateKey(ECDomainParameters curve, String d) {
    return new ECPrivateKeyParameters(number(d), curve);
  }

  static ECPublicKeyParameters publicKey(ECDomainParameters curve, String point) {
    return new ECPublicKeyParameters(curve.getCurve().decodePoint(Hex.decode(point)), curve);
  }
}
