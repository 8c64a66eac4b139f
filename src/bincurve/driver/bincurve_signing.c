// What ECDSA and DSTU 4145 share: the nonce, and the way of a signature in and out.
#include "bincurve_private.h"

// At least half of all candidates are in range, so a sound source fails once in 2^128 times.
#define MOST_DRAWS 128

// A candidate that is out of range is drawn again: reducing it would bias the nonce.
static bincurve_result draw_candidate(const bincurve_device *device, element k) {
  uint8_t octets[BINCURVE_MAX_SCALAR_BYTES];
  const size_t size = bincurve_scalar_bytes(device);
  const int ok = device->random && device->random(device->random_context, octets, size) == 0;
  if (ok) from_octets(k, curve_of(device)->n_bits, octets, size, MOST_SIGNIFICANT_FIRST);
  wipe_octets(octets, sizeof octets);
  return ok ? BINCURVE_OK : BINCURVE_NO_ENTROPY;
}

// BINCURVE_BAD_ARGUMENT if this nonce gives no signature.
static bincurve_result sign_with(const bincurve_device *device, const scheme *by, signature *made,
                                 const element digest, const element d, const element k) {
  affine point;
  bincurve_result result = multiply_base(device, k, &point);
  // G is valid and k is in range, so no other status is right.
  if (result == BINCURVE_INFINITY || result == BINCURVE_INVALID_POINT) result = BINCURVE_FAULT;
  if (result == BINCURVE_OK) result = by->equations(device, made, digest, d, k, point.x);
  if (result == BINCURVE_OK && reveal(is_zero(made->r) | is_zero(made->s))) {
    result = BINCURVE_BAD_ARGUMENT;
  }
  WIPE(point);
  return result;
}

static bincurve_result sign_at_random(const bincurve_device *device, const scheme *by,
                                      signature *made, const element digest, const element d,
                                      element k) {
  for (unsigned draws = 0; draws < MOST_DRAWS; draws++) {
    TRY(draw_candidate(device, k));
    if (!reveal(is_in_range(curve_of(device), k))) continue;
    const bincurve_result result = sign_with(device, by, made, digest, d, k);
    if (result != BINCURVE_BAD_ARGUMENT) return result;
  }
  return BINCURVE_NO_ENTROPY;
}

bincurve_result sign(const bincurve_device *device, const scheme *by, octet_string d,
                     octet_string digest, const octet_string *nonce, uint8_t *out_signature) {
  const size_t bytes = bincurve_scalar_bytes(device);
  element number, key, k;
  signature made;
  bincurve_result result = by->read_digest(curve_of(device), number, digest);
  if (result == BINCURVE_OK) result = read_private(device, key, d.octets, d.size);
  if (result == BINCURVE_OK && nonce) {
    result = read_private(device, k, nonce->octets, nonce->size);
    if (result == BINCURVE_OK) result = sign_with(device, by, &made, number, key, k);
  } else if (result == BINCURVE_OK) {
    result = sign_at_random(device, by, &made, number, key, k);
  }
  if (result != BINCURVE_OK) WIPE(made);
  to_octets(out_signature, bytes, made.r, by->order);
  to_octets(out_signature + bytes, bytes, made.s, by->order);
  WIPE(key);
  WIPE(k);
  wipe_stack();
  return result;
}

bincurve_result read_signature(const curve_table *curve, signature *out, const uint8_t *octets,
                               size_t size, byte_order order) {
  const int is_good = octets && size % 2 == 0 &&
                      from_octets(out->r, curve->m, octets, size / 2, order) &&
                      from_octets(out->s, curve->m, octets + size / 2, size / 2, order) &&
                      is_in_range(curve, out->r) && is_in_range(curve, out->s);
  return is_good ? BINCURVE_OK : BINCURVE_BAD_SIGNATURE;
}
