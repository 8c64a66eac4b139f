// ECMQV (SEC 1, section 3.4). It needs bincurve_scalar.c and bincurve_add.c.
#include "bincurve_private.h"

// The lower half of x, by the length of n, with a one above it.
static void associate_value(const curve_table *curve, element out, const affine *p) {
  const unsigned half = (curve->n_bits + 1) / 2;
  copy(out, p->x);
  keep_bits(out, half);
  out[half / 32] |= UINT32_C(1) << half % 32;
}

// p = E + avf(E) Q, from the peer's static key Q and ephemeral key E.
static bincurve_result peers_point(const bincurve_device *device, affine *p, octet_string key,
                                   octet_string ephemeral_key) {
  affine ephemeral;
  element factor;
  TRY(decode_key(device, p, key.octets, key.size));
  TRY(decode_key(device, &ephemeral, ephemeral_key.octets, ephemeral_key.size));
  associate_value(curve_of(device), factor, &ephemeral);
  return multiple_plus_point(device, factor, p, &ephemeral);
}

// s = h (k + avf(kG) d) mod n. Both of the peer's keys are in the subgroup, so h may be applied here.
static bincurve_result own_scalar(const bincurve_device *device, element s, octet_string d,
                                  octet_string k, octet_string own_point) {
  element key, factor;
  affine own;
  bincurve_result result = read_private(device, key, d.octets, d.size);
  if (result == BINCURVE_OK) result = read_private(device, s, k.octets, k.size);
  if (result == BINCURVE_OK) result = decode_key(device, &own, own_point.octets, own_point.size);
  if (result == BINCURVE_OK) {
    associate_value(curve_of(device), factor, &own);
    scalar_mac(curve_of(device), s, factor, key, s);
    times_cofactor(curve_of(device), s);
  }
  WIPE(key);
  return result;
}

bincurve_result bincurve_mqv(const bincurve_device *device, const uint8_t *d, size_t d_size,
                             const uint8_t *ephemeral_d, size_t ephemeral_d_size,
                             const uint8_t *ephemeral, size_t ephemeral_size, const uint8_t *peer,
                             size_t peer_size, const uint8_t *peer_ephemeral,
                             size_t peer_ephemeral_size, uint8_t *out_secret) {
  const octet_string own_d = {d, d_size}, own_k = {ephemeral_d, ephemeral_d_size};
  const octet_string own_point = {ephemeral, ephemeral_size};
  const octet_string q = {peer, peer_size}, e = {peer_ephemeral, peer_ephemeral_size};
  element s;
  affine p;
  bincurve_result result = curve_of(device)->suits_protocols ? BINCURVE_OK : BINCURVE_UNSUPPORTED;
  if (result == BINCURVE_OK) result = own_scalar(device, s, own_d, own_k, own_point);
  if (result == BINCURVE_OK) result = peers_point(device, &p, q, e);
  if (result == BINCURVE_OK) result = multiply_secret(device, s, &p, &p);
  if (result != BINCURVE_OK) WIPE(p);
  to_octets(out_secret, bincurve_field_bytes(device), p.x, MOST_SIGNIFICANT_FIRST);
  WIPE(s);
  WIPE(p);
  wipe_stack();
  return result;
}
