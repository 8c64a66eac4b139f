// One side of Zigbee Smart Energy's certificate-based key establishment, on the core's curve:
// K-163 for suite 1, and K-283 for suite 2. Points on the air are compressed.
//
// Call the three steps in order. One that fails, or comes out of turn, wipes the side, and every
// later step then fails too. A product with a clock must also check a suite 2 certificate's dates.
#include "aes_mmo.h"
#include "ecc.h"

enum { ADDRESS_BYTES = 8 };

typedef enum { CBKE_NEW = 0, CBKE_BEGUN, CBKE_RECEIVED } cbke_stage;

// Set the members up to ephemeral_d, and leave the others zero.
typedef struct {
  const ecc_device *device;
  int is_initiator;
  const uint8_t *issuer_key, *certificate;  // the peer's must name the same issuer as this one
  const uint8_t *d, *ephemeral_d;           // each as wide as a coordinate

  cbke_stage stage;
  uint8_t ephemeral[1 + ECC_MAX_FIELD_BYTES];  // to send, after cbke_begin
  uint8_t tag[BLOCK];                          // to send, after cbke_receive
  uint8_t peer_tag[BLOCK], link_key[BLOCK];    // for cbke_confirm
} cbke;

ecc_result cbke_begin(cbke *side);
// `peer_address` is the IEEE address that the messages came from, big-endian as in a certificate.
// A certificate of another issuer, subject or kind is an ECC_BAD_SIGNATURE.
ecc_result cbke_receive(cbke *side, const uint8_t peer_address[ADDRESS_BYTES],
                        const uint8_t *peer_certificate, const uint8_t *peer_ephemeral);
// Gives the link key only if the peer's tag is right, and wipes the side either way.
ecc_result cbke_confirm(cbke *side, const uint8_t peer_tag[BLOCK], uint8_t link_key[BLOCK]);
