// Arithmetic mod n in constant time. The software needs no multiplier, which small CPUs lack, or have
// with a time that depends on the operands.
//
// The core gets no secret here. Its X, Y and RESULT_X can be read by whatever shares the bus, and
// with those the one hidden operand follows from the equation. So products are formed in software,
// and the core only divides, which takes software ten times as long, on operands that are blinded.
//
// A number is in two's complement, in limbs of 30 bits, so that four limbs sum without overflow.
// With B = 30 LIMBS - 2, the curve's `big` is a multiple of n near 0.75 * 2^B, and `n_at_top` is n
// shifted up to B + 1 bits.
#include "bincurve_private.h"

#define LIMB_MASK ((UINT32_C(1) << LIMB_BITS) - 1)
#define PACKED_WORDS ((LIMB_BITS * LIMBS + 31) / 32 + 1)

static void to_limbs(limbs out, const element e) {
  for (unsigned i = 0, bit = 0; i < LIMBS; i++, bit += LIMB_BITS) {
    out[i] = bits_from(e, WORDS, bit) & LIMB_MASK;
  }
}

static uint32_t negative_mask(uint32_t top_limb) { return mask_of(top_limb >> (LIMB_BITS - 1)); }

// A term of a sum: the number if `used` is all ones, negated if `negated` is too.
typedef struct {
  const uint32_t *number;
  uint32_t used, negated;
} term;

// sum = sum 2^shift + (x & x_mask) + the term, for a shift of 0 or 1.
static inline void accumulate(limbs sum, unsigned shift, const limbs x, uint32_t x_mask,
                              const term *added) {
  const uint32_t *const number = added->number;
  const uint32_t used = added->used, flip = added->negated & LIMB_MASK;
  uint32_t carry = used & flip & 1;
  UNROLLED for (unsigned i = 0; i < LIMBS; i++) {
    carry += (sum[i] << shift) + (x[i] & x_mask) + ((number[i] ^ flip) & used);
    sum[i] = carry & LIMB_MASK;
    carry >>= LIMB_BITS;
  }
}

// Non-restoring division of a value within 2^B of zero. It leaves the remainder shifted up as far
// as n is in n_at_top. The value is wiped.
static void finish_reduction(const curve_table *curve, element out, limbs value) {
  const unsigned shift = LIMB_BITS * LIMBS - 1 - curve->n_bits;
  for (unsigned step = 0; step < shift; step++) {
    const term towards_zero = {curve->n_at_top, UINT32_MAX, ~negative_mask(value[LIMBS - 1])};
    accumulate(value, 1, value, 0, &towards_zero);
  }
  const term correction = {curve->n_at_top, negative_mask(value[LIMBS - 1]), 0};
  accumulate(value, 0, value, 0, &correction);

  uint32_t packed[PACKED_WORDS];
  WIPE(packed);
  for (unsigned i = 0, bit = 0; i < LIMBS; i++, bit += LIMB_BITS) xor_at(packed, value[i], bit);
  FOR_EACH_WORD(i) out[i] = bits_from(packed, PACKED_WORDS, shift + 32 * i);
  WIPE(packed);
  wipe_words(value, LIMBS);
}

// Doubles and adds for each bit of k. `big` is taken off whenever the sum is 2^(B-2) or more from
// zero, as in SRT division, which keeps it nearer to zero than `big` is.
void scalar_mac(const curve_table *curve, element out, const element k, const element x,
                const element y) {
  limbs sum, addend;
  WIPE(sum);
  to_limbs(addend, x);
  for (unsigned bit = curve->m; bit--;) {
    const uint32_t negative = negative_mask(sum[LIMBS - 1]);
    const uint32_t size = ((sum[LIMBS - 1] ^ negative) & LIMB_MASK) >> (LIMB_BITS - 4);
    const term towards_zero = {curve->big, ~mask_of(is_zero_word(size)), ~negative};
    accumulate(sum, 1, addend, mask_of(bit_of(k, bit)), &towards_zero);
  }
  to_limbs(addend, y);
  const term nothing = {addend, 0, 0};
  accumulate(sum, 0, addend, UINT32_MAX, &nothing);
  finish_reduction(curve, out, sum);
  WIPE(addend);
}

// One limb of each number of a division, in which f x = d k and g x = e k mod n.
typedef struct {
  uint32_t f, g, d, e, n;
} column;

// g = (g + f) / 2 if g is odd, and else g / 2; with `swaps`, (f, g) = (g, (g - f) / 2). d and e
// follow, with n added to make e even. at[-1] is spare, and takes the bits that are shifted out.
static void divstep(column *at, uint32_t odd, uint32_t swaps) {
  const uint32_t flip = swaps & LIMB_MASK, adds_n = mask_of(at->e ^ (at->d & odd));
  uint32_t g_sum = swaps & 1, e_sum = swaps & 1, g_half = 0, e_half = 0;
  for (const column *end = at + LIMBS; at != end; at++) {
    const uint32_t f = at->f, g = at->g, d = at->d, e = at->e;
    at->f = f ^ ((f ^ g) & swaps);
    at->d = d ^ ((d ^ e) & swaps);
    g_sum += g + ((f ^ flip) & odd);
    e_sum += e + ((d ^ flip) & odd) + (at->n & adds_n);
    at[-1].g = g_half | (g_sum & 1) << (LIMB_BITS - 1);
    at[-1].e = e_half | (e_sum & 1) << (LIMB_BITS - 1);
    g_half = (g_sum & LIMB_MASK) >> 1;
    e_half = (e_sum & LIMB_MASK) >> 1;
    g_sum >>= LIMB_BITS;
    e_sum >>= LIMB_BITS;
  }
  const uint32_t sign_bit = UINT32_C(1) << (LIMB_BITS - 1);
  at[-1].g = g_half | (g_half << 1 & sign_bit);
  at[-1].e = e_half | (e_half << 1 & sign_bit);
}

static uint32_t g_is_zero(const column *columns) {
  uint32_t any = 0;
  for (unsigned i = 0; i < LIMBS; i++) any |= columns[i].g;
  return is_zero_word(any);
}

// By the divsteps of Bernstein and Yang ("Fast constant-time gcd computation and modular
// inversion"), with delta starting at 1/2. d and e grow by at most n/2 in each.
static bincurve_result divide_in_software(const curve_table *curve, element out, const element x,
                                          const element k, secrecy of_k) {
  column state[1 + LIMBS], *const columns = state + 1;
  limbs number, quotient;
  WIPE(state);
  to_limbs(number, curve->n);
  for (unsigned i = 0; i < LIMBS; i++) columns[i].f = columns[i].n = number[i];
  to_limbs(number, k);
  for (unsigned i = 0; i < LIMBS; i++) columns[i].g = number[i];
  to_limbs(number, x);
  for (unsigned i = 0; i < LIMBS; i++) columns[i].e = number[i];

  uint32_t zeta = UINT32_MAX;  // -(delta + 1/2), which is negative while delta is positive
  for (unsigned step = curve->divsteps; step--;) {
    const uint32_t odd = mask_of(columns->g), swaps = odd & mask_of(zeta >> 31);
    zeta = (zeta ^ swaps) - 1;
    divstep(columns, odd, swaps);
    if (of_k == PUBLIC && step % 16 == 0 && g_is_zero(columns)) break;
  }

  // Now g is 0, and f is 1 or -1.
  const uint32_t has_ended = g_is_zero(columns);
  for (unsigned i = 0; i < LIMBS; i++) number[i] = columns[i].d;
  const term signed_d = {number, UINT32_MAX, negative_mask(columns[LIMBS - 1].f)};
  WIPE(quotient);
  accumulate(quotient, 0, number, 0, &signed_d);
  finish_reduction(curve, out, quotient);
  WIPE(state);
  WIPE(number);
  return reveal(has_ended) ? BINCURVE_OK : BINCURVE_FAULT;
}

// Long division, one step for each bit that the field has more than n, and one more.
void scalar_reduce(const curve_table *curve, element x) {
  element multiple;
  copy(multiple, curve->n_widened);
  for (unsigned bits = curve->m;; bits--) {
    const uint32_t fitted = add_words(x, x, multiple, UINT32_MAX, UINT32_MAX);
    add_words(x, x, multiple, ~mask_of(fitted), 0);
    if (bits == curve->n_bits) return;
    FOR_EACH_WORD(i) multiple[i] = bits_from(multiple, WORDS, 32 * i + 1);
  }
}

// Any number is a possible quotient, so the core is asked twice.
static bincurve_result divide_on_core(const bincurve_device *device, element out, const element x,
                                      const element k) {
  element first;
  request asked;
  set_request(&asked, BINCURVE_COMMAND_SCALAR_DIVIDE, k);
  asked.x = x;
  bincurve_result result = run(device, &asked, first, NULL);
  if (result == BINCURVE_OK) result = run(device, &asked, out, NULL);
  if (result == BINCURVE_OK && !reveal(is_equal(first, out))) result = BINCURVE_FAULT;
  WIPE(first);
  // The operands are valid, so neither of these is right.
  return result == BINCURVE_INFINITY || result == BINCURVE_INVALID_POINT ? BINCURVE_FAULT : result;
}

bincurve_result divide_public(const bincurve_device *device, element out, const element x,
                              const element k) {
  if (divides_on_core(device)) return divide_on_core(device, out, x, k);
  return divide_in_software(curve_of(device), out, x, k, PUBLIC);
}

// The core divides bx by bk, for a random b. Then bk is uniform, and bx is that times the quotient,
// so all that the core sees could have been made up by anyone who knows the quotient.
bincurve_result divide_secret(const bincurve_device *device, xof *draws, element out,
                              const element x, const element k) {
  static const element zero = {0};
  const curve_table *curve = curve_of(device);
  if (!divides_on_core(device)) return divide_in_software(curve, out, x, k, SECRET);
  element blind, dividend, divisor;
  bincurve_result result = draw_scalar(curve, draws, blind);
  if (result == BINCURVE_OK) {
    scalar_mac(curve, dividend, blind, x, zero);
    scalar_mac(curve, divisor, blind, k, zero);
    result = divide_on_core(device, out, dividend, divisor);
  }
  WIPE(blind);
  WIPE(dividend);
  WIPE(divisor);
  return result;
}
