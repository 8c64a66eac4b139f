// Two signatures on one core, whose RTL knows neither curve.
#include "board.h"

enum { DSTU257PB, K283 };

static void open(ecc_device *device, unsigned curve) {
  static size_t entropy_used;
  require(ecc_init(device, ECC_BASE, curve));
  device->random = built_in_random;
  device->random_context = &entropy_used;
}

int main(void) {
  uint8_t signature[ECC_MAX_SIGNATURE_BYTES], der[ECC_MAX_DER_BYTES];
  size_t der_size;
  ecc_device device;

  open(&device, DSTU257PB);
  TIMED("dstu", ecc_dstu_sign(&device, WITH_SIZE(dstu_key), WITH_SIZE(dstu_digest), signature));
  show("dstu_signature", signature, 2 * ecc_scalar_bytes(&device));

  open(&device, K283);
  TIMED("ecdsa", ecc_ecdsa_sign(&device, WITH_SIZE(ecdsa_key), WITH_SIZE(ecdsa_digest), signature));
  require(ecc_ecdsa_to_der(&device, signature, 2 * ecc_scalar_bytes(&device), der, &der_size));
  show("ecdsa_signature", der, der_size);
}
