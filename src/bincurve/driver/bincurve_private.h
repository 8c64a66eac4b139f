// What the driver's files share. It is no part of the interface, and may change in any release.
#ifndef BINCURVE_PRIVATE_H
#define BINCURVE_PRIVATE_H

#include "bincurve.h"
#include "bincurve_words.h"
#include "bincurve_xof.h"

#define HAS(feature) ((BINCURVE_FEATURES & BINCURVE_FEATURE_##feature) != 0)
#define CAN(operation) (((uint32_t)BINCURVE_OPERATIONS >> (BINCURVE_COMMAND_##operation - 1) & 1) != 0)

// Returns the result of a call unless it is OK. For use where no secret is left to wipe.
#define TRY(call)                                \
  do {                                           \
    const bincurve_result outcome = (call);      \
    if (outcome != BINCURVE_OK) return outcome;  \
  } while (0)

// Arithmetic mod n in software keeps 30 bits in a word, and 15 more bits than the field has.
#define LIMB_BITS 30
#define LIMBS ((BINCURVE_M + 15 + LIMB_BITS - 1) / LIMB_BITS)

typedef uint32_t limbs[LIMBS];

typedef struct {
  element x, y;
} affine;

typedef struct {
  const uint8_t *octets;
  size_t size;
} octet_string;

typedef enum { SECRET, PUBLIC } secrecy;

typedef struct {
  unsigned m, n_bits;
  uint32_t timeout;
  int suits_protocols;  // n is an odd prime below 2^m, and does not divide h

  // See bincurve_random.h.
  uint8_t fingerprint[FINGERPRINT_BYTES];  // a digest of the curve's numbers
  unsigned candidate_bits;                 // of a candidate for a number below n

  // In the curve's own basis. An n of more than m bits is given as 0: G then generates the curve.
  element gx, gy, n, h;
  element last_multiple;  // of n, below 2^m
  element trace_mask;     // the trace is the parity of these bits
  uint32_t trace_of_a;

  // In the polynomial basis that software uses.
  element a, b, root_b, trace_one;
  unsigned taps[BINCURVE_MOST_TAPS], tap_count;  // the polynomial's exponents below m
  unsigned folds;               // the passes that it takes to reduce one word

  // From the curve's own basis and back; null where the two are the same.
  const element *to_ports, *from_ports, *to_software, *from_software;

  const uint32_t *constants;  // for a core that takes its curve at run time

  // See bincurve_scalar.c.
  limbs big, n_at_top;
  element n_widened;  // shifted up to m bits
  unsigned divsteps;
} curve_table;

// The names that the linker sees begin with the core's, so that two drivers fit in one program.
#define curves bincurve_private_curves
#define convert bincurve_private_convert
#define field_product bincurve_private_field_product
#define field_square bincurve_private_field_square
#define field_divide_public bincurve_private_field_divide_public
#define read_entropy bincurve_private_read_entropy
#define begin_draws bincurve_private_begin_draws
#define draw_scalar bincurve_private_draw_scalar
#define run bincurve_private_run
#define wipe_stack bincurve_private_wipe_stack
#define decode bincurve_private_decode
#define encode bincurve_private_encode
#define lift bincurve_private_lift
#define decode_key bincurve_private_decode_key
#define read_private bincurve_private_read_private
#define multiply_masked bincurve_private_multiply_masked
#define multiply_secret bincurve_private_multiply_secret
#define times_cofactor bincurve_private_times_cofactor
#define is_on_curve bincurve_private_is_on_curve
#define multiple_plus_point bincurve_private_multiple_plus_point
#define sum_of_multiples bincurve_private_sum_of_multiples
#define scalar_reduce bincurve_private_scalar_reduce
#define scalar_mac bincurve_private_scalar_mac
#define divide_public bincurve_private_divide_public
#define divide_secret bincurve_private_divide_secret
#define sign bincurve_private_sign
#define read_signature bincurve_private_read_signature

extern const curve_table curves[BINCURVE_CURVES];

static inline const curve_table *curve_of(const bincurve_device *device) {
  return &curves[BINCURVE_CURVES > 1 ? device->curve : 0];
}

// From 1 to n - 1.
static inline uint32_t is_in_range(const curve_table *curve, const element e) {
  return (is_zero(e) ^ 1) & (is_less(e, curve->n) | is_zero(curve->n));
}

// bincurve.c. A compiler saves registers on the stack, where no WIPE reaches them. This clears as
// much of it, below the caller's frame, as the driver's arithmetic uses.
extern void (*const volatile wipe_stack)(void);

// bincurve_field.h. An output may be one of the inputs, here and below.

void convert(const curve_table *curve, const element *matrix, element e);
void field_product(const curve_table *curve, element out, const element a, const element b);
void field_square(const curve_table *curve, element out, const element a);
// a / b, for b other than zero. Its time depends on b.
void field_divide_public(const curve_table *curve, element out, const element a, const element b);

static inline void in_software_basis(const curve_table *curve, affine *out, const affine *p) {
  copy(out->x, p->x);
  copy(out->y, p->y);
  convert(curve, curve->to_software, out->x);
  convert(curve, curve->to_software, out->y);
}

// y / x in the curve's own basis, from which a compressed point takes its bit; 0 where x is 0.
static inline void slope_of(const curve_table *curve, element slope, const affine *given) {
  affine p;
  in_software_basis(curve, &p, given);
  if (is_zero(p.x)) wipe_words(slope, WORDS);
  else field_divide_public(curve, slope, p.y, p.x);
  convert(curve, curve->from_software, slope);
}

// bincurve_random.h

// m bits from `random`. Returns whether that gave them.
int read_entropy(const bincurve_device *device, element entropy);
// Makes `draws` a stream of secret bits for one call. Only masks may do without a source.
bincurve_result begin_draws(const bincurve_device *device, xof *draws, purpose what_for,
                            const element secret, const element input);
// A uniform number from 1 to n - 1.
bincurve_result draw_scalar(const curve_table *curve, xof *draws, element out);

// bincurve_device.h

// An operand that the command ignores is null, and so is the entropy for a public scalar.
typedef struct {
  uint32_t command;
  uint32_t key;  // for the register KEY, if the command is on a slot
  const uint32_t *k, *x, *y, *x2, *y2, *entropy;
} request;

// One with no operand but k so far. For an initializer, a compiler may call the C library's memset.
static inline void set_request(volatile request *asked, uint32_t command, const uint32_t *k) {
  asked->command = command;
  asked->key = 0;
  asked->k = k;
  asked->x = NULL;
  asked->y = NULL;
  asked->x2 = NULL;
  asked->y2 = NULL;
  asked->entropy = NULL;
}

// Waits for the result, and wipes the core. With a null y, operands and result are integers.
bincurve_result run(const bincurve_device *device, const request *asked, element x, element y);

// bincurve_points.h

int is_on_curve(const curve_table *curve, const affine *p);
// From SEC 1 octets. Whether an uncompressed point is on the curve is not checked.
bincurve_result decode(const bincurve_device *device, affine *p, const uint8_t *point, size_t size);
// The same, with full validation.
bincurve_result decode_key(const bincurve_device *device, affine *p, const uint8_t *point,
                           size_t size);
// Writes the point if the result is OK and zeros if not, wipes the point, and returns the result.
bincurve_result encode(const bincurve_device *device, bincurve_result result, affine *p,
                       uint8_t *out_point);
// Gives p the y that goes with its x and SEC 1's bit.
bincurve_result lift(const bincurve_device *device, affine *p, uint32_t bit);
// A big-endian number from 1 to n - 1.
bincurve_result read_private(const bincurve_device *device, element d, const uint8_t *octets,
                             size_t size);
// k = h k mod n, for k below n.
void times_cofactor(const curve_table *curve, element k);
// out = kp for a secret k below n, and a p in the subgroup. A null p means G. The first takes its
// masks from `draws`, and the second makes its own.
bincurve_result multiply_masked(const bincurve_device *device, xof *draws, const element k,
                                const affine *p, affine *out);
bincurve_result multiply_secret(const bincurve_device *device, const element k, const affine *p,
                                affine *out);

// Makes `asked` the request for kp. A null p means G, which the core may have in a table.
static inline void set_multiplication(const curve_table *curve, request *asked, const element k,
                                      const affine *p, secrecy of_k) {
  const int from_table = CAN(BASE) && !p && (of_k == PUBLIC || !BINCURVE_BASE_SHOWS_SCALAR);
  set_request(asked, from_table ? BINCURVE_COMMAND_BASE : BINCURVE_COMMAND_MULTIPLY, k);
  if (from_table) return;
  asked->x = p ? p->x : curve->gx;
  asked->y = p ? p->y : curve->gy;
}

// out = kp for a public k.
static inline bincurve_result multiply_public(const bincurve_device *device, const element k,
                                              const affine *p, affine *out) {
  request asked;
  set_multiplication(curve_of(device), &asked, k, p, PUBLIC);
  return run(device, &asked, out->x, out->y);
}

// For a core that has this command, which verifies a signature in one go.
static inline bincurve_result verify_on_core(const bincurve_device *device, uint32_t command,
                                             const element digest, const affine *key,
                                             const element r, const element s) {
  request asked;
  element zeros;
  set_request(&asked, command, digest);
  asked.x = key->x;
  asked.y = key->y;
  asked.x2 = r;
  asked.y2 = s;
  return run(device, &asked, zeros, NULL);
}

// bincurve_add.c, for public values alone

// p = kp + q, and p = kp + jG.
bincurve_result multiple_plus_point(const bincurve_device *device, const element k, affine *p,
                                 const affine *q);
bincurve_result sum_of_multiples(const bincurve_device *device, const element k, affine *p,
                                 const element j);

// bincurve_scalar.c: x, k x + y and x / k, all mod n. A divisor is from 1 to n - 1.

static inline int divides_on_core(const bincurve_device *device) {
  return CAN(SCALAR_DIVIDE) && !device->mod_n_in_software;
}

void scalar_reduce(const curve_table *curve, element x);
void scalar_mac(const curve_table *curve, element out, const element k, const element x,
                const element y);
bincurve_result divide_public(const bincurve_device *device, element out, const element x,
                              const element k);
// For a secret x and k, whose quotient is to be published.
bincurve_result divide_secret(const bincurve_device *device, xof *draws, element out,
                              const element x, const element k);

// bincurve_signing.c

typedef struct {
  element r, s;
} signature;

// What one signature is made from. All but the digest is secret.
typedef struct {
  element digest, d, nonce;
  xof draws;
} signing;

typedef struct {
  // Makes r and s, given the x of the nonce times G.
  bincurve_result (*equations)(const bincurve_device *device, signing *from, const element x,
                               signature *made);
  bincurve_result (*read_digest)(const curve_table *curve, element out, octet_string digest);
  byte_order order;
  purpose nonces;
} scheme;

// With a null nonce, it draws one.
bincurve_result sign(const bincurve_device *device, const scheme *by, octet_string d,
                     octet_string digest, const octet_string *nonce, uint8_t *out_signature);
// r and then s, in equal halves, both from 1 to n - 1.
bincurve_result read_signature(const curve_table *curve, signature *out, const uint8_t *octets,
                               size_t size, byte_order order);

#endif
