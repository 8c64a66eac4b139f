#include "cbke.h"

enum { ADDRESS_BYTES = 8 };

// Where a certificate has its point and its subject.
typedef struct {
  size_t size, point, subject;
} layout;

static const layout *layout_for(const ecc_device *device) {
  static const layout suite1 = {48, 0, 22}, suite2 = {74, 37, 28};
  return ecc_field_bytes(device) == 21 ? &suite1 : &suite2;
}

static uint8_t *append(volatile uint8_t *end, const uint8_t *octets, size_t size) {
  while (size--) *end++ = *octets++;
  return (uint8_t *)end;
}

static int are_equal(const uint8_t *a, const uint8_t *b, size_t size) {
  uint8_t difference = 0;
  while (size--) difference |= *a++ ^ *b++;
  return difference == 0;
}

ecc_result cbke_begin(cbke *side) {
  const size_t bytes = ecc_field_bytes(side->device);
  uint8_t point[ECC_MAX_POINT_BYTES], with_prefix_2[ECC_MAX_POINT_BYTES];
  ecc_result result = ecc_public_key(side->device, side->ephemeral_d, bytes, point);
  if (result != ECC_OK) return result;
  append(side->ephemeral, point, 1 + bytes);
  side->ephemeral[0] = 2;
  result = ecc_decompress(side->device, side->ephemeral, 1 + bytes, with_prefix_2);
  if (!are_equal(point, with_prefix_2, 1 + 2 * bytes)) side->ephemeral[0] = 3;
  return result;
}

// H(secret || counter), with a counter of four octets.
static void derive(const uint8_t *secret, size_t size, uint8_t counter, uint8_t key[BLOCK]) {
  const uint8_t suffix[4] = {0, 0, 0, counter};
  mmo hash;
  wipe(&hash, sizeof hash);
  mmo_add(&hash, secret, size);
  mmo_add(&hash, suffix, sizeof suffix);
  mmo_finish(&hash, key);
}

typedef struct {
  int is_initiator;
  const uint8_t *certificate, *ephemeral;
} party;

static void make_tag(const ecc_device *device, const uint8_t mac_key[BLOCK], const party *sender,
                     const party *receiver, uint8_t tag[BLOCK]) {
  const size_t subject = layout_for(device)->subject, point_bytes = 1 + ecc_field_bytes(device);
  uint8_t message[1 + 2 * ADDRESS_BYTES + 2 * (1 + ECC_MAX_FIELD_BYTES)], *end = message;
  *end++ = sender->is_initiator ? 2 : 3;
  end = append(end, sender->certificate + subject, ADDRESS_BYTES);
  end = append(end, receiver->certificate + subject, ADDRESS_BYTES);
  end = append(end, sender->ephemeral, point_bytes);
  end = append(end, receiver->ephemeral, point_bytes);
  hmac(mac_key, message, (size_t)(end - message), tag);
}

static ecc_result certified_key(const cbke *side, const uint8_t *certificate, uint8_t *key) {
  const layout *parts = layout_for(side->device);
  const size_t point_bytes = 1 + ecc_field_bytes(side->device);
  uint8_t digest[BLOCK];
  mmo hash;
  wipe(&hash, sizeof hash);
  mmo_add(&hash, certificate, parts->size);
  mmo_finish(&hash, digest);
  return ecc_ecqv_public_key(side->device, digest, BLOCK, certificate + parts->point, point_bytes,
                             side->issuer_key, point_bytes, key);
}

ecc_result cbke_receive(cbke *side, const uint8_t *peer_certificate, const uint8_t *peer_ephemeral) {
  const size_t bytes = ecc_field_bytes(side->device);
  uint8_t peer_key[ECC_MAX_POINT_BYTES], secret[ECC_MAX_FIELD_BYTES], mac_key[BLOCK];
  ecc_result result = certified_key(side, peer_certificate, peer_key);
  if (result != ECC_OK) return result;
  result = ecc_mqv(side->device, side->d, bytes, side->ephemeral_d, bytes, side->ephemeral,
                   1 + bytes, peer_key, 1 + 2 * bytes, peer_ephemeral, 1 + bytes, secret);
  if (result != ECC_OK) return result;

  const party own = {side->is_initiator, side->certificate, side->ephemeral};
  const party peer = {!side->is_initiator, peer_certificate, peer_ephemeral};
  derive(secret, bytes, 1, mac_key);
  derive(secret, bytes, 2, side->link_key);
  make_tag(side->device, mac_key, &own, &peer, side->tag);
  make_tag(side->device, mac_key, &peer, &own, side->peer_tag);
  wipe(secret, sizeof secret);
  wipe(mac_key, sizeof mac_key);
  return ECC_OK;
}

ecc_result cbke_confirm(cbke *side, const uint8_t peer_tag[BLOCK], uint8_t link_key[BLOCK]) {
  const int is_right = are_equal(peer_tag, side->peer_tag, BLOCK);
  if (is_right) append(link_key, side->link_key, BLOCK);
  wipe(side, sizeof *side);
  return is_right ? ECC_OK : ECC_BAD_SIGNATURE;
}
