// Keys that stay inside the core. The core does all the arithmetic, so this needs only bincurve.c.
#include "bincurve_private.h"

static bincurve_result check_slot(unsigned slot) {
  if (!HAS(KEYS)) return BINCURVE_UNSUPPORTED;
  const unsigned slots = BINCURVE_KEY_SLOTS;
  return slot < slots ? BINCURVE_OK : BINCURVE_BAD_ARGUMENT;
}

static bincurve_result check_new_key(unsigned slot, unsigned uses) {
  TRY(check_slot(slot));
  return uses != 0 && uses <= BINCURVE_EVERY_USE ? BINCURVE_OK : BINCURVE_BAD_ARGUMENT;
}

// The core hashes the entropy with the key, so it goes there as the source gave it.
static bincurve_result run_on_slot(const bincurve_device *device, request *asked, unsigned slot,
                                   unsigned uses, affine *out) {
  const int signs = asked->command == BINCURVE_COMMAND_ECDSA_SIGN ||
                    asked->command == BINCURVE_COMMAND_DSTU_SIGN;
  const int may_do_without = !signs && !device->random;
  element entropy;
  bincurve_result result = BINCURVE_NO_ENTROPY;
  asked->key = (uint32_t)device->curve << 16 | uses << 8 | slot;
  asked->entropy = entropy;
  if (read_entropy(device, entropy) || may_do_without) result = run(device, asked, out->x, out->y);
  asked->entropy = NULL;
  WIPE(entropy);
  // Only on a toy curve is a share of the scalar ever zero.
  return result == BINCURVE_INFINITY ? BINCURVE_FAULT : result;
}

bincurve_result bincurve_slot_import(const bincurve_device *device, unsigned slot, unsigned uses,
                                     const uint8_t *d, size_t d_size) {
  element key;
  affine nothing;
  request asked;
  set_request(&asked, BINCURVE_COMMAND_IMPORT, key);
  bincurve_result result = check_new_key(slot, uses);
  if (result == BINCURVE_OK) result = read_private(device, key, d, d_size);
  if (result == BINCURVE_OK) result = run_on_slot(device, &asked, slot, uses, &nothing);
  WIPE(key);
  wipe_stack();
  return result;
}

bincurve_result bincurve_slot_derive(const bincurve_device *device, unsigned slot, unsigned uses,
                                     const uint8_t *label, size_t label_size) {
  const curve_table *curve = curve_of(device);
  element digest;
  affine nothing;
  request asked;
  TRY(check_new_key(slot, uses));
  if (!digest_label(digest, curve->m, curve->fingerprint, label, label_size)) {
    return BINCURVE_BAD_ARGUMENT;
  }
  set_request(&asked, BINCURVE_COMMAND_DERIVE, NULL);
  asked.x = digest;
  return run_on_slot(device, &asked, slot, uses, &nothing);
}

// It needs no entropy, so that a source that has failed cannot keep a key alive.
bincurve_result bincurve_slot_erase(const bincurve_device *device, unsigned slot) {
  element nothing;
  request asked;
  TRY(check_slot(slot));
  set_request(&asked, BINCURVE_COMMAND_ERASE, NULL);
  asked.key = slot;
  return run(device, &asked, nothing, NULL);
}

bincurve_result bincurve_slot_public_key(const bincurve_device *device, unsigned slot,
                                         uint8_t *out_point) {
  affine p;
  request asked;
  set_request(&asked, BINCURVE_COMMAND_PUBLIC_KEY, NULL);
  bincurve_result result = check_slot(slot);
  if (result == BINCURVE_OK) result = run_on_slot(device, &asked, slot, 0, &p);
  return encode(device, result, &p, out_point);
}

static bincurve_result sign_on_slot(const bincurve_device *device, uint32_t command, unsigned slot,
                                    octet_string digest, uint8_t *out_signature) {
  const curve_table *curve = curve_of(device);
  const int is_ecdsa = command == BINCURVE_COMMAND_ECDSA_SIGN;
  const byte_order order = is_ecdsa ? MOST_SIGNIFICANT_FIRST : LEAST_SIGNIFICANT_FIRST;
  const size_t bytes = bincurve_scalar_bytes(device);
  element number;
  affine made;  // r and s
  request asked;
  bincurve_result result = check_slot(slot);
  if (result == BINCURVE_OK && (!digest.octets || digest.size == 0)) result = BINCURVE_BAD_ARGUMENT;
  if (result == BINCURVE_OK) {
    if (is_ecdsa) leftmost_bits(number, curve->n_bits, digest.octets, digest.size);
    else from_octets(number, curve->m, digest.octets, digest.size, order);
    set_request(&asked, command, NULL);
    asked.x = number;
    result = run_on_slot(device, &asked, slot, 0, &made);
  }
  // G is valid and the digest fits, so only a fault can have given this.
  if (result == BINCURVE_INVALID_POINT) result = BINCURVE_FAULT;
  if (result != BINCURVE_OK) WIPE(made);
  to_octets(out_signature, bytes, made.x, order);
  to_octets(out_signature + bytes, bytes, made.y, order);
  return result;
}

bincurve_result bincurve_slot_ecdsa_sign(const bincurve_device *device, unsigned slot,
                                         const uint8_t *digest, size_t digest_size,
                                         uint8_t *out_signature) {
  const octet_string hashed = {digest, digest_size};
  return sign_on_slot(device, BINCURVE_COMMAND_ECDSA_SIGN, slot, hashed, out_signature);
}

bincurve_result bincurve_slot_dstu_sign(const bincurve_device *device, unsigned slot,
                                        const uint8_t *digest, size_t digest_size,
                                        uint8_t *out_signature) {
  const octet_string hashed = {digest, digest_size};
  return sign_on_slot(device, BINCURVE_COMMAND_DSTU_SIGN, slot, hashed, out_signature);
}

bincurve_result bincurve_slot_ecdh(const bincurve_device *device, unsigned slot, const uint8_t *peer,
                                   size_t peer_size, uint8_t *out_secret) {
  affine p;
  request asked;
  set_request(&asked, BINCURVE_COMMAND_ECDH, NULL);
  asked.x = p.x;
  asked.y = p.y;
  bincurve_result result = check_slot(slot);
  if (result == BINCURVE_OK) result = decode(device, &p, peer, peer_size);
  if (result == BINCURVE_OK) result = run_on_slot(device, &asked, slot, 0, &p);
  if (result != BINCURVE_OK) WIPE(p);
  to_octets(out_secret, bincurve_field_bytes(device), p.x, MOST_SIGNIFICANT_FIRST);
  WIPE(p);
  wipe_stack();
  return result;
}
