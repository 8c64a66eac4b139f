// A part of bincurve.c: the field arithmetic that the core does not do, in a polynomial basis.
// Only a function with "public" in its name takes a time that depends on its operands.

typedef uint32_t double_element[2 * WORDS + 1];

void convert(const curve_table *curve, const element *matrix, element e) {
  element sum;
  if (!matrix) return;
  WIPE(sum);
  for (unsigned bit = 0; bit < curve->m; bit++) {
    xor_masked(sum, matrix[bit], mask_of(bit_of(e, bit)));
  }
  copy(e, sum);
  WIPE(sum);
}

// x^m is the sum of x^tap, so each word above m moves down, once for each tap. It wipes the product.
static void reduce(const curve_table *curve, element out, double_element product) {
  const unsigned m = curve->m;
  for (unsigned i = (2 * m - 2) / 32 + 1; i-- > m / 32;) {
    const unsigned kept = i == m / 32 ? m % 32 : 0;
    for (unsigned pass = 0; pass < curve->folds; pass++) {
      const uint32_t excess = product[i] >> kept;
      product[i] ^= excess << kept;
      for (unsigned t = 0; t < curve->tap_count; t++) {
        xor_at(product, excess, 32 * i + kept - m + curve->taps[t]);
      }
    }
  }
  copy(out, product);
  wipe_words(product, 2 * WORDS + 1);
}

// The comb of Lopez and Dahab: one shift of the product serves the same bit of every word of b.
void field_product(const curve_table *curve, element out, const element a, const element b) {
  const unsigned used = (curve->m + 31) / 32;
  double_element product;
  WIPE(product);
  for (unsigned bit = 32; bit--;) {
    uint32_t carry = 0;
    for (unsigned i = 0; i < 2 * used; i++) {
      const uint32_t word = product[i];
      product[i] = word << 1 | carry;
      carry = word >> 31;
    }
    for (unsigned i = 0; i < used; i++) xor_masked(product + i, a, mask_of(b[i] >> bit));
  }
  reduce(curve, out, product);
}

static uint32_t with_zeros_between(uint32_t half) {
  half = (half | half << 8) & 0x00FF00FFu;
  half = (half | half << 4) & 0x0F0F0F0Fu;
  half = (half | half << 2) & 0x33333333u;
  return (half | half << 1) & 0x55555555u;
}

void field_square(const curve_table *curve, element out, const element a) {
  double_element product;
  for (unsigned i = 0; i < WORDS; i++) {
    product[2 * i] = with_zeros_between(a[i] & 0xFFFFu);
    product[2 * i + 1] = with_zeros_between(a[i] >> 16);
  }
  product[2 * WORDS] = 0;
  reduce(curve, out, product);
}

// e^(2^m - 2), by Itoh and Tsujii: power is (e^2)^(2^ones - 1), and `ones` grows to m - 1.
static void invert(const curve_table *curve, element e) {
  element power, shifted;
  unsigned bit = 0;
  while ((curve->m - 1) >> bit > 1) bit++;
  field_square(curve, e, e);
  copy(power, e);
  for (; bit > 0; bit--) {
    copy(shifted, power);
    for (unsigned ones = (curve->m - 1) >> bit; ones--;) field_square(curve, shifted, shifted);
    field_product(curve, power, power, shifted);
    if ((curve->m - 1) >> (bit - 1) & 1) {
      field_square(curve, power, power);
      field_product(curve, power, power, e);
    }
  }
  copy(e, power);
  WIPE(power);
  WIPE(shifted);
}

// sum += term x^shift.
static void add_shifted(uint32_t *sum, const uint32_t *term, unsigned degree, unsigned shift) {
  uint32_t carry = 0;
  sum += shift / 32;
  for (const uint32_t *last = term + degree / 32; term <= last; term++) {
    const uint32_t word = *term;
    *sum++ ^= word << shift % 32 | carry;
    carry = word >> 1 >> (31 - shift % 32);
  }
  *sum ^= carry;
}

// A row of Euclid's algorithm: remainder = factor b, modulo the field's polynomial.
typedef struct {
  uint32_t degree, remainder[WORDS + 2], factor[WORDS + 2];
} euclid_row;

void field_divide_public(const curve_table *curve, element out, const element a, const element b) {
  euclid_row rows[2], *row = &rows[0], *other = &rows[1];
  WIPE(rows);
  copy(row->remainder, b);
  row->factor[0] = 1;
  row->degree = other->degree = curve->m;
  xor_at(other->remainder, 1, curve->m);
  for (unsigned t = 0; t < curve->tap_count; t++) xor_at(other->remainder, 1, curve->taps[t]);
  for (;;) {
    while (row->degree && !bit_of(row->remainder, row->degree)) row->degree--;
    if (row->degree == 0) break;
    if (row->degree < other->degree) {
      euclid_row *const lower = row;
      row = other;
      other = lower;
    }
    const unsigned shift = row->degree - other->degree;
    add_shifted(row->remainder, other->remainder, other->degree, shift);
    add_shifted(row->factor, other->factor, curve->m - row->degree, shift);
  }
  field_product(curve, out, a, row->factor);
}

// Finds z with z^2 + z = c, and returns whether there is one (IEEE 1363, A.4.7).
static int solve_quadratic(const curve_table *curve, element z, const element c) {
  element w, term;
  copy(w, c);
  if (curve->m % 2) {
    copy(z, c);
    for (unsigned i = 0; i < curve->m / 2; i++) {
      field_square(curve, z, z);
      field_square(curve, z, z);
      xor_into(z, c);
    }
  } else {
    wipe_words(z, WORDS);
    for (unsigned i = 1; i < curve->m; i++) {
      field_square(curve, w, w);
      field_product(curve, term, w, curve->trace_one);
      field_square(curve, z, z);
      xor_into(z, term);
      xor_into(w, c);
    }
  }
  field_square(curve, w, z);
  xor_into(w, z);
  return (int)is_equal(w, c);
}
