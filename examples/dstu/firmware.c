// A DSTU 4145 signer. It checks its certificate, signs a digest, and verifies another signature.
#include "board.h"

int main(void) {
  uint8_t key[ECC_MAX_POINT_BYTES], own_key[ECC_MAX_POINT_BYTES], compressed[ECC_MAX_FIELD_BYTES];
  uint8_t signature[ECC_MAX_SIGNATURE_BYTES];
  size_t entropy_used = 0;
  ecc_device device;
  require(ecc_init(&device, ECC_BASE, 0));
  device.random = built_in_random;
  device.random_context = &entropy_used;

  // The certificate's octets go to the driver as they are. This one is signed by its own key.
  TIMED("decompress", ecc_dstu_decompress(&device, WITH_SIZE(certified_key), key));
  require(ecc_dstu_verify(&device, WITH_SIZE(key), WITH_SIZE(certificate_digest),
                          WITH_SIZE(certificate_signature)));
  require(ecc_public_key_dstu(&device, WITH_SIZE(private_key), own_key));
  require(ecc_dstu_compress(&device, WITH_SIZE(own_key), compressed));
  show("key", WITH_SIZE(compressed));

  TIMED("sign", ecc_dstu_sign(&device, WITH_SIZE(private_key), WITH_SIZE(digest), signature));
  show("signature", signature, 2 * ecc_scalar_bytes(&device));
  TIMED("verify",
        ecc_dstu_verify(&device, WITH_SIZE(key), WITH_SIZE(digest), WITH_SIZE(other_signature)));
}
