// DSTU 4145-2002. It needs bincurve_signing.c, bincurve_scalar.c and bincurve_add.c.
#include "bincurve_private.h"

// The digest's lowest m bits.
static bincurve_result read_digest(const curve_table *curve, element t, octet_string digest) {
  if (!curve->suits_protocols) return BINCURVE_UNSUPPORTED;
  if (!digest.octets || digest.size == 0) return BINCURVE_BAD_ARGUMENT;
  from_octets(t, curve->m, digest.octets, digest.size, LEAST_SIGNIFICANT_FIRST);
  return BINCURVE_OK;
}

// The field product t x, cut to one bit fewer than n has. A t of zero counts as the element 1.
static void r_of(const curve_table *curve, element r, const element t, const element x) {
  element factor;
  copy(factor, t);
  convert(curve, curve->to_software, factor);
  factor[0] |= is_zero(factor);
  copy(r, x);
  convert(curve, curve->to_software, r);
  field_product(curve, r, r, factor);
  convert(curve, curve->from_software, r);
  keep_bits(r, curve->n_bits - 1);
}

// s = k + d r.
static bincurve_result equations(const bincurve_device *device, signing *from, const element x,
                                 signature *made) {
  r_of(curve_of(device), made->r, from->digest, x);
  scalar_mac(curve_of(device), made->s, made->r, from->d, from->nonce);
  return BINCURVE_OK;
}

static const scheme dstu = {equations, read_digest, LEAST_SIGNIFICANT_FIRST, FOR_DSTU};

bincurve_result bincurve_dstu_sign(const bincurve_device *device, const uint8_t *d, size_t d_size,
                                   const uint8_t *digest, size_t digest_size,
                                   uint8_t *out_signature) {
  const octet_string key = {d, d_size}, hashed = {digest, digest_size};
  return sign(device, &dstu, key, hashed, NULL, out_signature);
}

bincurve_result bincurve_dstu_sign_with_nonce(const bincurve_device *device, const uint8_t *d,
                                              size_t d_size, const uint8_t *digest,
                                              size_t digest_size, const uint8_t *nonce,
                                              size_t nonce_size, uint8_t *out_signature) {
  const octet_string key = {d, d_size}, hashed = {digest, digest_size}, k = {nonce, nonce_size};
  return sign(device, &dstu, key, hashed, &k, out_signature);
}

bincurve_result bincurve_dstu_verify(const bincurve_device *device, const uint8_t *key,
                                     size_t key_size, const uint8_t *digest, size_t digest_size,
                                     const uint8_t *octets, size_t size) {
  const octet_string hashed = {digest, digest_size};
  element t, r;
  signature given;
  affine p;
  TRY(read_digest(curve_of(device), t, hashed));
  TRY(decode_key(device, &p, key, key_size));
  TRY(read_signature(curve_of(device), &given, octets, size, dstu.order));
  if (CAN(DSTU_VERIFY)) {
    return verify_on_core(device, BINCURVE_COMMAND_DSTU_VERIFY, t, &p, given.r, given.s);
  }
  const bincurve_result result = sum_of_multiples(device, given.r, &p, given.s);
  if (result != BINCURVE_OK) return result == BINCURVE_INFINITY ? BINCURVE_BAD_SIGNATURE : result;
  r_of(curve_of(device), r, t, p.x);
  return is_equal(r, given.r) ? BINCURVE_OK : BINCURVE_BAD_SIGNATURE;
}

static uint32_t trace(const curve_table *curve, const element e) {
  uint32_t sum = 0;
  for (unsigned i = 0; i < WORDS; i++) sum ^= e[i] & curve->trace_mask[i];
  for (unsigned half = 16; half; half /= 2) sum ^= sum >> half;
  return sum & 1;
}

// Tr(y/x), and 0 where x is.
static uint32_t trace_of_slope(const curve_table *curve, const affine *p) {
  element slope;
  slope_of(curve, slope, p);
  return trace(curve, slope);
}

// x gives up its lowest bit, which Tr(x) = Tr(a) restores. With an even m that would not work.
static bincurve_result compress(const bincurve_device *device, affine *p, const uint8_t *point,
                                size_t size) {
  const curve_table *curve = curve_of(device);
  if (curve->m % 2 == 0) return BINCURVE_UNSUPPORTED;
  TRY(decode(device, p, point, size));
  if (!is_on_curve(curve, p) || trace(curve, p->x) != curve->trace_of_a) {
    return BINCURVE_INVALID_POINT;
  }
  p->x[0] ^= (p->x[0] & 1) ^ trace_of_slope(curve, p);
  return BINCURVE_OK;
}

bincurve_result bincurve_dstu_compress(const bincurve_device *device, const uint8_t *point,
                                       size_t point_size, uint8_t *out_compressed) {
  affine p;
  const bincurve_result result = compress(device, &p, point, point_size);
  if (result != BINCURVE_OK) WIPE(p);
  to_octets(out_compressed, bincurve_field_bytes(device), p.x, dstu.order);
  return result;
}

static bincurve_result expand(const bincurve_device *device, affine *p, const uint8_t *octets,
                              size_t size) {
  const curve_table *curve = curve_of(device);
  if (curve->m % 2 == 0) return BINCURVE_UNSUPPORTED;
  if (!octets || size != bincurve_field_bytes(device) ||
      !from_octets(p->x, curve->m, octets, size, dstu.order)) {
    return BINCURVE_INVALID_POINT;
  }
  const uint32_t stored_trace = p->x[0] & 1;
  p->x[0] ^= trace(curve, p->x) ^ curve->trace_of_a;
  TRY(lift(device, p, 0));
  if (trace_of_slope(curve, p) != stored_trace) xor_into(p->y, p->x);
  return BINCURVE_OK;
}

bincurve_result bincurve_dstu_decompress(const bincurve_device *device, const uint8_t *compressed,
                                         size_t size, uint8_t *out_point) {
  affine p;
  return encode(device, expand(device, &p, compressed, size), &p, out_point);
}
