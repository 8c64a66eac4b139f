// One side of Zigbee Smart Energy's certificate-based key establishment, on the core's curve:
// K-163 for suite 1, and K-283 for suite 2. Points on the air are compressed.
//
// A product must also check the certificate's issuer, that its subject is the peer's address, and
// in suite 2 its type, curve, hash and usage.
#include "aes_mmo.h"
#include "ecc.h"

typedef struct {
  const ecc_device *device;
  int is_initiator;
  const uint8_t *issuer_key, *certificate;
  const uint8_t *d, *ephemeral_d;  // each as wide as a coordinate

  uint8_t ephemeral[1 + ECC_MAX_FIELD_BYTES];  // to send, after cbke_begin
  uint8_t tag[BLOCK];                          // to send, after cbke_receive
  uint8_t peer_tag[BLOCK], link_key[BLOCK];    // for cbke_confirm
} cbke;

// The driver does not compress as SEC 1 does, so this tries both prefixes.
ecc_result cbke_begin(cbke *side);
ecc_result cbke_receive(cbke *side, const uint8_t *peer_certificate, const uint8_t *peer_ephemeral);
// Gives the link key only if the peer's tag is right, and wipes the side either way.
ecc_result cbke_confirm(cbke *side, const uint8_t peer_tag[BLOCK], uint8_t link_key[BLOCK]);
