// Firmware for the example system: a Zigbee key establishment that goes wrong in each way in turn.
// It shows the code of the step that fails, and then what cbke_confirm makes of a tag of zeros.
#include "board.h"
#include "cbke.h"

static ecc_device device;
static cbke side;
static uint8_t certificate[sizeof responder_certificate];

static void begin(void) {
  wipe(&side, sizeof side);
  side.device = &device;
  side.is_initiator = 1;
  side.issuer_key = issuer_key;
  side.certificate = initiator_certificate;
  side.d = initiator_d;
  side.ephemeral_d = initiator_ephemeral_d;
  require(cbke_begin(&side));
}

static void then_confirm(const char *name, ecc_result step) {
  static const uint8_t zeros[BLOCK];
  uint8_t link_key[BLOCK];
  const uint8_t codes[] = {step, cbke_confirm(&side, zeros, link_key)};
  show(name, WITH_SIZE(codes));
}

static void with_changed_octet(const char *name, size_t at) {
  for (size_t i = 0; i < sizeof certificate; i++) {
    ((volatile uint8_t *)certificate)[i] = responder_certificate[i] ^ (i == at ? 0x08 : 0);
  }
  begin();
  then_confirm(name, cbke_receive(&side, responder_address, certificate, issuer_key));
}

int main(void) {
  static const uint8_t no_point[1 + ECC_MAX_FIELD_BYTES];
  require(ecc_init(&device, ECC_BASE, suite[0] - 1));

  begin();
  then_confirm("skipped", ECC_OK);
  begin();
  then_confirm("bad point", cbke_receive(&side, responder_address, responder_certificate, no_point));
  with_changed_octet("subject", suite[0] == 1 ? 29 : 35);
  with_changed_octet("issuer", suite[0] == 1 ? 37 : 18);
  if (suite[0] == 2) {
    with_changed_octet("type", 0);
    with_changed_octet("curve", 9);
    with_changed_octet("hash", 10);
    with_changed_octet("usage", 36);
  }
  return 0;
}
