// What ECDSA and DSTU 4145 share: the nonce, and the way of a signature in and out.
#include "bincurve_private.h"

// Only on a toy curve does a nonce ever make r or s zero, and there it may be that every one does.
#define MOST_NONCES 128

// BINCURVE_BAD_ARGUMENT if this nonce gives no signature.
static bincurve_result try_nonce(const bincurve_device *device, const scheme *by, signing *from,
                                 signature *made) {
  affine point;
  bincurve_result result = multiply_masked(device, &from->draws, from->nonce, NULL, &point);
  // G is valid and the nonce is in range, so no other status is right.
  if (result == BINCURVE_INFINITY || result == BINCURVE_INVALID_POINT) result = BINCURVE_FAULT;
  if (result == BINCURVE_OK) result = by->equations(device, from, point.x, made);
  if (result == BINCURVE_OK && reveal(is_zero(made->r) | is_zero(made->s))) {
    result = BINCURVE_BAD_ARGUMENT;
  }
  WIPE(point);
  return result;
}

// The nonce is the first number that is drawn, and the masks follow it.
static bincurve_result with_own_nonce(const bincurve_device *device, const scheme *by,
                                      signing *from, signature *made) {
  TRY(begin_draws(device, &from->draws, by->nonces, from->d, from->digest));
  for (unsigned nonces = 0; nonces < MOST_NONCES; nonces++) {
    TRY(draw_scalar(curve_of(device), &from->draws, from->nonce));
    const bincurve_result result = try_nonce(device, by, from, made);
    if (result != BINCURVE_BAD_ARGUMENT) return result;
  }
  return BINCURVE_NO_ENTROPY;
}

static bincurve_result with_given_nonce(const bincurve_device *device, const scheme *by,
                                        signing *from, octet_string nonce, signature *made) {
  TRY(read_private(device, from->nonce, nonce.octets, nonce.size));
  TRY(begin_draws(device, &from->draws, FOR_MASKS, from->nonce, from->digest));
  return try_nonce(device, by, from, made);
}

bincurve_result sign(const bincurve_device *device, const scheme *by, octet_string d,
                     octet_string digest, const octet_string *nonce, uint8_t *out_signature) {
  const size_t bytes = bincurve_scalar_bytes(device);
  signing from;
  signature made;
  bincurve_result result = by->read_digest(curve_of(device), from.digest, digest);
  if (result == BINCURVE_OK) result = read_private(device, from.d, d.octets, d.size);
  if (result == BINCURVE_OK) {
    result = nonce ? with_given_nonce(device, by, &from, *nonce, &made)
                   : with_own_nonce(device, by, &from, &made);
  }
  if (result != BINCURVE_OK) WIPE(made);
  to_octets(out_signature, bytes, made.r, by->order);
  to_octets(out_signature + bytes, bytes, made.s, by->order);
  WIPE(from);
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
