// Keys from implicit certificates (SEC 4). It needs bincurve_scalar.c and bincurve_add.c.
#include "bincurve_private.h"

// One bit fewer than in ECDSA, so that e is below n.
static bincurve_result read_digest(const curve_table *curve, element e, const uint8_t *digest,
                                   size_t size) {
  if (!curve->suits_protocols) return BINCURVE_UNSUPPORTED;
  if (!digest || size == 0) return BINCURVE_BAD_ARGUMENT;
  leftmost_bits(e, curve->n_bits - 1, digest, size);
  return BINCURVE_OK;
}

// Q = e P + C, from the certificate's point P and the issuer's key C.
static bincurve_result certified_key(const bincurve_device *device, affine *q, const element e,
                                     octet_string point, octet_string issuer) {
  affine c;
  TRY(decode_key(device, q, point.octets, point.size));
  TRY(decode_key(device, &c, issuer.octets, issuer.size));
  return multiple_plus_point(device, e, q, &c);
}

bincurve_result bincurve_ecqv_public_key(const bincurve_device *device, const uint8_t *digest,
                                         size_t digest_size, const uint8_t *point, size_t point_size,
                                         const uint8_t *issuer, size_t issuer_size,
                                         uint8_t *out_point) {
  const octet_string p = {point, point_size}, c = {issuer, issuer_size};
  element e;
  affine q;
  bincurve_result result = read_digest(curve_of(device), e, digest, digest_size);
  if (result == BINCURVE_OK) result = certified_key(device, &q, e, p, c);
  return encode(device, result, &q, out_point);
}

// From 0 to n - 1.
static bincurve_result read_residue(const curve_table *curve, element r, const uint8_t *octets,
                                    size_t size) {
  if (!octets) return BINCURVE_BAD_ARGUMENT;
  const uint32_t fits = from_octets(r, curve->m, octets, size, MOST_SIGNIFICANT_FIRST);
  return reveal(fits & is_less(r, curve->n)) ? BINCURVE_OK : BINCURVE_BAD_ARGUMENT;
}

// Whether dG is the certificate's key. Nothing else shows a damaged r, or a forged certificate.
static bincurve_result check_pair(const bincurve_device *device, const element d, const element e,
                                  octet_string point, octet_string issuer) {
  affine certified, own;
  bincurve_result result = certified_key(device, &certified, e, point, issuer);
  if (result == BINCURVE_OK) result = multiply_secret(device, d, NULL, &own);
  if (result == BINCURVE_INFINITY) return BINCURVE_BAD_ARGUMENT;
  if (result != BINCURVE_OK) return result;
  const uint32_t matches = is_equal(own.x, certified.x) & is_equal(own.y, certified.y);
  return reveal(matches) ? BINCURVE_OK : BINCURVE_BAD_ARGUMENT;
}

// d = e k + r.
bincurve_result bincurve_ecqv_private_key(const bincurve_device *device, const uint8_t *digest,
                                          size_t digest_size, const uint8_t *k, size_t k_size,
                                          const uint8_t *r, size_t r_size, const uint8_t *point,
                                          size_t point_size, const uint8_t *issuer,
                                          size_t issuer_size, uint8_t *out_d) {
  const octet_string p = {point, point_size}, c = {issuer, issuer_size};
  element e, own, d;
  bincurve_result result = read_digest(curve_of(device), e, digest, digest_size);
  if (result == BINCURVE_OK) result = read_private(device, own, k, k_size);
  if (result == BINCURVE_OK) result = read_residue(curve_of(device), d, r, r_size);
  if (result == BINCURVE_OK) {
    scalar_mac(curve_of(device), d, e, own, d);
    result = check_pair(device, d, e, p, c);
  }
  if (result != BINCURVE_OK) WIPE(d);
  to_octets(out_d, bincurve_scalar_bytes(device), d, MOST_SIGNIFICANT_FIRST);
  WIPE(own);
  WIPE(d);
  wipe_stack();
  return result;
}
