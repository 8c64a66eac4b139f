// Two signatures, by keys that the core derives and that this firmware never sees.
#include "board.h"

enum { DSTU257PB, K283 };
enum { DSTU_SLOT, ECDSA_SLOT };

#define LABEL(text) (const uint8_t *)text, sizeof text - 1
#define PATIENCE 12000000u  // a second

static uint32_t opened_at;

// The driver calls it while the core works. With interrupts, this is where firmware would sleep.
static int is_overdue(void *context) {
  (void)context;
  return cycles() - opened_at > PATIENCE;
}

static void open(ecc_device *device, unsigned curve) {
  static size_t entropy_used;
  require(ecc_init(device, ECC_BASE, curve));
  device->random = built_in_random;
  device->random_context = &entropy_used;
  device->wait = is_overdue;
  opened_at = cycles();
}

static void derive(const ecc_device *device, const char *name, unsigned slot, unsigned use) {
  uint8_t point[ECC_MAX_POINT_BYTES];
  require(ecc_slot_derive(device, slot, use, LABEL("payments")));
  require(ecc_slot_public_key(device, slot, point));
  show(name, point, 1 + 2 * ecc_field_bytes(device));
}

int main(void) {
  uint8_t signature[ECC_MAX_SIGNATURE_BYTES], der[ECC_MAX_DER_BYTES];
  size_t der_size;
  ecc_device device;

  open(&device, DSTU257PB);
  derive(&device, "dstu_key", DSTU_SLOT, ECC_USE_DSTU);
  TIMED("dstu", ecc_slot_dstu_sign(&device, DSTU_SLOT, WITH_SIZE(dstu_digest), signature));
  show("dstu_signature", signature, 2 * ecc_scalar_bytes(&device));

  open(&device, K283);
  derive(&device, "ecdsa_key", ECDSA_SLOT, ECC_USE_ECDSA);
  TIMED("ecdsa", ecc_slot_ecdsa_sign(&device, ECDSA_SLOT, WITH_SIZE(ecdsa_digest), signature));
  require(ecc_ecdsa_to_der(&device, signature, 2 * ecc_scalar_bytes(&device), der, &der_size));
  show("ecdsa_signature", der, der_size);
}
