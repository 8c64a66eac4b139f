// Both sides of a key establishment, on one core that has both suites' curves.
#include "board.h"
#include "cbke.h"

int main(void) {
  static ecc_device device;
  static cbke u = {&device, 1, issuer_key, initiator_certificate, initiator_d, initiator_ephemeral_d};
  static cbke v = {&device, 0, issuer_key, responder_certificate, responder_d, responder_ephemeral_d};
  uint8_t u_tag[BLOCK], link_key[BLOCK];
  require(ecc_init(&device, ECC_BASE, suite[0] - 1));

  require(cbke_begin(&u));
  require(cbke_begin(&v));
  require(cbke_receive(&u, responder_address, v.certificate, v.ephemeral));
  require(cbke_receive(&v, initiator_address, u.certificate, u.ephemeral));

  for (size_t i = 0; i < BLOCK; i++) ((volatile uint8_t *)u_tag)[i] = u.tag[i];
  require(cbke_confirm(&u, v.tag, link_key));
  show("initiator", WITH_SIZE(link_key));
  require(cbke_confirm(&v, u_tag, link_key));
  show("responder", WITH_SIZE(link_key));
}
