// A key agreement, a signature and a verification; or with SOFTWARE defined, the key agreement
// alone, by a plain C ladder.
#include "board.h"

void software_ecdh(const uint8_t *d, const uint8_t *peer_x, uint8_t *secret);

#ifdef SOFTWARE
int main(void) {
  uint8_t secret[ECC_MAX_FIELD_BYTES];
  TIMED("ecdh", (software_ecdh(private_key, peer_key + 1, secret), ECC_OK));
  show("secret", WITH_SIZE(secret));
}
#else
int main(void) {
  uint8_t secret[ECC_MAX_FIELD_BYTES], point[ECC_MAX_POINT_BYTES];
  uint8_t signature[ECC_MAX_SIGNATURE_BYTES], der[ECC_MAX_DER_BYTES];
  size_t der_size, entropy_used = 0;
  ecc_device device;
  require(ecc_init(&device, ECC_BASE, 0));
  device.random = built_in_random;
  device.random_context = &entropy_used;
  const size_t size = 2 * ecc_scalar_bytes(&device);

  TIMED("ecdh", ecc_ecdh(&device, WITH_SIZE(private_key), WITH_SIZE(peer_key), secret));
  show("secret", WITH_SIZE(secret));

  TIMED("sign", ecc_ecdsa_sign(&device, WITH_SIZE(private_key), WITH_SIZE(digest), signature));
  require(ecc_ecdsa_to_der(&device, signature, size, der, &der_size));
  show("signature", der, der_size);

  require(ecc_ecdsa_from_der(&device, WITH_SIZE(peer_signature), signature));
  TIMED("verify", ecc_ecdsa_verify(&device, WITH_SIZE(peer_key), WITH_SIZE(digest), signature, size));
  signature[size - 1] ^= 1;
  show_number("forgery",
              ecc_ecdsa_verify(&device, WITH_SIZE(peer_key), WITH_SIZE(digest), signature, size));

  TIMED("decompress", ecc_decompress(&device, WITH_SIZE(peer_compressed), point));
  show("point", WITH_SIZE(point));
}
#endif
