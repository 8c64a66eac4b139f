// Private to bincurve.c: the little field arithmetic that the core does not do.
// Nothing here branches on an element's value, or indexes by it.

#define WORDS ((BINCURVE_M + 31) / 32)

typedef uint32_t element[WORDS];  // least significant word first

typedef struct {
  unsigned m;
  uint32_t timeout;
  // An n of more than m bits is given as 0: G then generates the whole curve.
  element gx, gy, n, h;                   // in the curve's own basis
  element taps, a, b, root_b, trace_one;  // in the polynomial basis that software uses
  // From the curve's own basis and back; null where the two are the same.
  const element *to_ports, *from_ports, *to_software, *from_software;
} curve_table;

// Through a volatile pointer, so that the compiler can neither drop it nor call memset.
static void wipe(void *buffer, size_t size) {
  volatile uint8_t *bytes = (volatile uint8_t *)buffer;
  while (size--) *bytes++ = 0;
}

static void copy(volatile element out, const element in) {
  for (unsigned i = 0; i < WORDS; i++) out[i] = in[i];
}

static uint32_t bit_mask(const element e, unsigned bit) {
  return 0u - (e[bit / 32] >> bit % 32 & 1u);
}

static void add_masked(element sum, const element term, uint32_t mask) {
  for (unsigned i = 0; i < WORDS; i++) sum[i] ^= term[i] & mask;
}

static void add(element sum, const element term) { add_masked(sum, term, ~(uint32_t)0); }

static int is_zero(const element e) {
  uint32_t any = 0;
  for (unsigned i = 0; i < WORDS; i++) any |= e[i];
  return any == 0;
}

static int is_less(const element a, const element b) {
  uint32_t borrow = 0;
  for (unsigned i = 0; i < WORDS; i++) {
    borrow = ((~a[i] & b[i]) | (~(a[i] ^ b[i]) & (a[i] - b[i] - borrow))) >> 31;
  }
  return (int)borrow;
}

static void convert(const curve_table *curve, const element *matrix, element e) {
  element sum;
  if (!matrix) return;
  wipe(sum, sizeof sum);
  for (unsigned bit = 0; bit < curve->m; bit++) add_masked(sum, matrix[bit], bit_mask(e, bit));
  copy(e, sum);
  wipe(sum, sizeof sum);
}

static void multiply(const curve_table *curve, element out, const element a, const element b) {
  const unsigned top = curve->m - 1;
  element sum;
  wipe(sum, sizeof sum);
  for (unsigned bit = curve->m; bit--;) {
    const uint32_t overflow = bit_mask(sum, top);
    sum[top / 32] &= ~((uint32_t)1 << top % 32);
    for (unsigned i = WORDS; i--;) sum[i] = sum[i] << 1 | (i ? sum[i - 1] >> 31 : 0);
    add_masked(sum, curve->taps, overflow);
    add_masked(sum, a, bit_mask(b, bit));
  }
  copy(out, sum);
  wipe(sum, sizeof sum);
}

// e^(2^m - 2).
static void invert(const curve_table *curve, element e) {
  element power;
  copy(power, e);
  for (unsigned i = 2; i < curve->m; i++) {
    multiply(curve, power, power, power);
    multiply(curve, power, power, e);
  }
  multiply(curve, e, power, power);
  wipe(power, sizeof power);
}

// Finds z with z^2 + z = c, for odd or even m (IEEE 1363, A.4.7). Returns whether there is one.
static int solve_quadratic(const curve_table *curve, element z, const element c) {
  element w, term;
  wipe(z, sizeof(element));
  copy(w, c);
  for (unsigned i = 1; i < curve->m; i++) {
    multiply(curve, w, w, w);
    multiply(curve, term, w, curve->trace_one);
    multiply(curve, z, z, z);
    add(z, term);
    add(w, c);
  }
  return is_zero(w);
}

// Returns whether the number fits m bits.
static int from_octets(const curve_table *curve, element out, const uint8_t *octets, size_t size) {
  uint32_t excess = 0;
  wipe(out, sizeof(element));
  for (size_t i = 0; i < size; i++) {
    const uint32_t octet = octets[size - 1 - i];
    if (i < curve->m / 8) {
      out[i / 4] |= octet << 8 * (i % 4);
    } else if (i == curve->m / 8 && curve->m % 8) {
      out[i / 4] |= octet << 8 * (i % 4);
      excess |= octet >> curve->m % 8;
    } else {
      excess |= octet;
    }
  }
  return excess == 0;
}

static void to_octets(uint8_t *octets, size_t size, const element e) {
  for (size_t i = 0; i < size; i++) octets[size - 1 - i] = (uint8_t)(e[i / 4] >> 8 * (i % 4));
}
