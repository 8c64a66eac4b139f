// ECDSA (SEC 1, section 4.1). It needs bincurve_signing.c, bincurve_scalar.c and bincurve_add.c.
#include "bincurve_private.h"

static bincurve_result read_digest(const curve_table *curve, element e, octet_string digest) {
  if (!curve->suits_protocols) return BINCURVE_UNSUPPORTED;
  if (!digest.octets || digest.size == 0) return BINCURVE_BAD_ARGUMENT;
  leftmost_bits(e, curve->n_bits, digest.octets, digest.size);
  return BINCURVE_OK;
}

// r = x mod n, and s = (e + r d) / k.
static bincurve_result equations(const bincurve_device *device, signing *from, const element x,
                                 signature *made) {
  element sum;
  copy(made->r, x);
  scalar_reduce(curve_of(device), made->r);
  scalar_mac(curve_of(device), sum, made->r, from->d, from->digest);
  const bincurve_result result = divide_secret(device, &from->draws, made->s, sum, from->nonce);
  WIPE(sum);
  return result;
}

static const scheme ecdsa = {equations, read_digest, MOST_SIGNIFICANT_FIRST, FOR_ECDSA};

bincurve_result bincurve_ecdsa_sign(const bincurve_device *device, const uint8_t *d, size_t d_size,
                                    const uint8_t *digest, size_t digest_size,
                                    uint8_t *out_signature) {
  const octet_string key = {d, d_size}, hashed = {digest, digest_size};
  return sign(device, &ecdsa, key, hashed, NULL, out_signature);
}

bincurve_result bincurve_ecdsa_sign_with_nonce(const bincurve_device *device, const uint8_t *d,
                                               size_t d_size, const uint8_t *digest,
                                               size_t digest_size, const uint8_t *nonce,
                                               size_t nonce_size, uint8_t *out_signature) {
  const octet_string key = {d, d_size}, hashed = {digest, digest_size}, k = {nonce, nonce_size};
  return sign(device, &ecdsa, key, hashed, &k, out_signature);
}

// p = (e G + r p) / s. Where the core does not divide, a third multiplication on it takes less time
// than a second division in software.
static bincurve_result nonce_point(const bincurve_device *device, affine *p, element e,
                                   const signature *given) {
  element u;
  if (divides_on_core(device)) {
    TRY(divide_public(device, e, e, given->s));
    TRY(divide_public(device, u, given->r, given->s));
    return sum_of_multiples(device, u, p, e);
  }
  scalar_reduce(curve_of(device), e);
  TRY(sum_of_multiples(device, given->r, p, e));
  WIPE(u);
  u[0] = 1;
  TRY(divide_public(device, u, u, given->s));
  return multiply_public(device, u, p, p);
}

bincurve_result bincurve_ecdsa_verify(const bincurve_device *device, const uint8_t *key,
                                      size_t key_size, const uint8_t *digest, size_t digest_size,
                                      const uint8_t *octets, size_t size) {
  const octet_string hashed = {digest, digest_size};
  element e;
  signature given;
  affine p;
  TRY(read_digest(curve_of(device), e, hashed));
  TRY(decode_key(device, &p, key, key_size));
  if (size != 2 * bincurve_scalar_bytes(device)) return BINCURVE_BAD_SIGNATURE;
  TRY(read_signature(curve_of(device), &given, octets, size, ecdsa.order));
  if (CAN(ECDSA_VERIFY)) {
    return verify_on_core(device, BINCURVE_COMMAND_ECDSA_VERIFY, e, &p, given.r, given.s);
  }
  const bincurve_result result = nonce_point(device, &p, e, &given);
  if (result != BINCURVE_OK) return result == BINCURVE_INFINITY ? BINCURVE_BAD_SIGNATURE : result;
  scalar_reduce(curve_of(device), p.x);
  return is_equal(p.x, given.r) ? BINCURVE_OK : BINCURVE_BAD_SIGNATURE;
}
