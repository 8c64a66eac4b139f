// What the driver's files share. It is no part of the interface, and may change in any release.
#ifndef BINCURVE_PRIVATE_H
#define BINCURVE_PRIVATE_H

#include "bincurve.h"
#include "bincurve_words.h"

#define HAS(feature) ((BINCURVE_FEATURES & BINCURVE_FEATURE_##feature) != 0)
#define CAN(operation) ((BINCURVE_OPERATIONS >> (BINCURVE_COMMAND_##operation - 1) & 1) != 0)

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

typedef struct {
  unsigned m, n_bits;
  uint32_t timeout;
  int n_is_usable;  // an odd prime below 2^m, as the protocols need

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
#define field_multiply bincurve_private_field_multiply
#define field_square bincurve_private_field_square
#define field_divide_public bincurve_private_field_divide_public
#define run bincurve_private_run
#define wipe_stack bincurve_private_wipe_stack
#define decode bincurve_private_decode
#define encode bincurve_private_encode
#define lift bincurve_private_lift
#define decode_key bincurve_private_decode_key
#define read_private bincurve_private_read_private
#define multiply_base bincurve_private_multiply_base
#define multiply_secret bincurve_private_multiply_secret
#define is_on_curve bincurve_private_is_on_curve
#define multiply_and_add bincurve_private_multiply_and_add
#define sum_of_multiples bincurve_private_sum_of_multiples
#define scalar_reduce bincurve_private_scalar_reduce
#define scalar_mac bincurve_private_scalar_mac
#define scalar_divide bincurve_private_scalar_divide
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
void field_multiply(const curve_table *curve, element out, const element a, const element b);
void field_square(const curve_table *curve, element out, const element a);
// a / b, for b other than zero. Its time depends on b.
void field_divide_public(const curve_table *curve, element out, const element a, const element b);

// bincurve_device.h

// An operand that the command ignores is null.
typedef struct {
  uint32_t command;
  const uint32_t *k, *x, *y, *x2, *y2;
} request;

// Waits for the result, and wipes the core. With a null y, operands and result are integers.
bincurve_result run(const bincurve_device *device, const request *asked, element x, element y);

// bincurve_points.h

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
// p = kG, and p = kp for a p in the subgroup. k is below n, and the core does not see its length.
bincurve_result multiply_base(const bincurve_device *device, const element k, affine *p);
bincurve_result multiply_secret(const bincurve_device *device, const element k, affine *p);

static inline bincurve_result multiply(const bincurve_device *device, const element k, affine *p) {
  const request asked = {BINCURVE_COMMAND_MULTIPLY, k, p->x, p->y, NULL, NULL};
  return run(device, &asked, p->x, p->y);
}

// bincurve_add.c, for public values alone

int is_on_curve(const curve_table *curve, const affine *p);
// p = kp + q, and p = kp + jG.
bincurve_result multiply_and_add(const bincurve_device *device, const element k, affine *p,
                                 const affine *q);
bincurve_result sum_of_multiples(const bincurve_device *device, const element k, affine *p,
                                 const element j);

// bincurve_scalar.c: x, k x + y and x / k, all mod n. A divisor is from 1 to n - 1.

typedef enum { SECRET, PUBLIC } secrecy;

void scalar_reduce(const curve_table *curve, element x);
bincurve_result scalar_mac(const bincurve_device *device, element out, const element k,
                           const element x, const element y);
bincurve_result scalar_divide(const bincurve_device *device, element out, const element x,
                              const element k, secrecy of_k);

// bincurve_signing.c

typedef struct {
  element r, s;
} signature;

typedef struct {
  // Makes r and s from the digest's number, the key, the nonce k, and the x of kG.
  bincurve_result (*equations)(const bincurve_device *device, signature *made, const element digest,
                               const element d, const element k, const element x);
  bincurve_result (*read_digest)(const curve_table *curve, element out, octet_string digest);
  byte_order order;
} scheme;

// With a null nonce, it draws one.
bincurve_result sign(const bincurve_device *device, const scheme *by, octet_string d,
                     octet_string digest, const octet_string *nonce, uint8_t *out_signature);
// r and then s, in equal halves, both from 1 to n - 1.
bincurve_result read_signature(const curve_table *curve, signature *out, const uint8_t *octets,
                               size_t size, byte_order order);

#endif
