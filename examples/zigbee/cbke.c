#include "cbke.h"

// Where a certificate has its point, its subject and its issuer.
typedef struct {
  size_t size, point, subject, issuer;
} layout;

static const layout suite1 = {48, 0, 22, 30}, suite2 = {74, 37, 28, 11};

// The further octets of a suite 2 certificate that are checked, and their values.
enum { TYPE_AT = 0, CURVE_AT = 9, HASH_AT = 10, USAGE_AT = 36 };
enum { IMPLICIT = 0x00, SECT283K1 = 0x0D, AES_MMO = 0x08, KEY_AGREEMENT = 0x08 };

static const layout *layout_for(const ecc_device *device) {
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

// A side that is wiped has no device.
static int is_at(const cbke *side, cbke_stage stage) { return side->device && side->stage == stage; }

static ecc_result end_step(cbke *side, ecc_result result, cbke_stage next) {
  if (result == ECC_OK) side->stage = next;
  else wipe(side, sizeof *side);
  return result;
}

static ecc_result make_ephemeral(cbke *side) {
  const size_t bytes = ecc_field_bytes(side->device);
  uint8_t point[ECC_MAX_POINT_BYTES];
  const ecc_result result = ecc_public_key(side->device, side->ephemeral_d, bytes, point);
  if (result != ECC_OK) return result;
  return ecc_compress(side->device, point, 1 + 2 * bytes, side->ephemeral);
}

ecc_result cbke_begin(cbke *side) {
  const ecc_result result = is_at(side, CBKE_NEW) ? make_ephemeral(side) : ECC_BAD_ARGUMENT;
  return end_step(side, result, CBKE_BEGUN);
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

// Any device of the network has a sound certificate, so the subject must be this very peer.
static int is_acceptable(const cbke *side, const uint8_t *address, const uint8_t *certificate) {
  const layout *parts = layout_for(side->device);
  if (!are_equal(certificate + parts->subject, address, ADDRESS_BYTES) ||
      !are_equal(certificate + parts->issuer, side->certificate + parts->issuer, ADDRESS_BYTES)) {
    return 0;
  }
  return parts == &suite1 ||
         (certificate[TYPE_AT] == IMPLICIT && certificate[CURVE_AT] == SECT283K1 &&
          certificate[HASH_AT] == AES_MMO && (certificate[USAGE_AT] & KEY_AGREEMENT));
}

static ecc_result agree(cbke *side, const uint8_t *peer_certificate, const uint8_t *peer_ephemeral) {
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

ecc_result cbke_receive(cbke *side, const uint8_t peer_address[ADDRESS_BYTES],
                        const uint8_t *peer_certificate, const uint8_t *peer_ephemeral) {
  ecc_result result;
  if (!is_at(side, CBKE_BEGUN)) result = ECC_BAD_ARGUMENT;
  else if (!is_acceptable(side, peer_address, peer_certificate)) result = ECC_BAD_SIGNATURE;
  else result = agree(side, peer_certificate, peer_ephemeral);
  return end_step(side, result, CBKE_RECEIVED);
}

ecc_result cbke_confirm(cbke *side, const uint8_t peer_tag[BLOCK], uint8_t link_key[BLOCK]) {
  ecc_result result = ECC_OK;
  if (!is_at(side, CBKE_RECEIVED)) result = ECC_BAD_ARGUMENT;
  else if (!are_equal(peer_tag, side->peer_tag, BLOCK)) result = ECC_BAD_SIGNATURE;
  if (result == ECC_OK) append(link_key, side->link_key, BLOCK);
  else wipe(link_key, BLOCK);
  wipe(side, sizeof *side);
  return result;
}
