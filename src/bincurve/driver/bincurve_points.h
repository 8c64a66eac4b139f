// A part of bincurve.c: points and private keys, as every call reads, checks and multiplies them.

// (x (x + a) + y) x + y^2 = b.
int is_on_curve(const curve_table *curve, const affine *given) {
  affine p;
  element sum;
  in_software_basis(curve, &p, given);
  copy(sum, p.x);
  xor_into(sum, curve->a);
  field_product(curve, sum, sum, p.x);
  xor_into(sum, p.y);
  field_product(curve, sum, sum, p.x);
  field_square(curve, p.y, p.y);
  xor_into(sum, p.y);
  return (int)is_equal(sum, curve->b);
}

// y = xz, where z^2 + z = x + a + b/x^2, and z ends in the given bit.
static bincurve_result lift_in_software(const curve_table *curve, affine *p, uint32_t bit) {
  element x, c, z;
  copy(x, p->x);
  convert(curve, curve->to_software, x);
  if (is_zero(x)) {
    copy(p->y, curve->root_b);
  } else {
    field_divide_public(curve, c, curve->root_b, x);
    field_square(curve, c, c);
    xor_into(c, curve->a);
    xor_into(c, x);
    if (!solve_quadratic(curve, z, c)) return BINCURVE_INVALID_POINT;
    copy(c, z);
    convert(curve, curve->from_software, c);
    z[0] ^= (c[0] ^ bit) & 1;
    field_product(curve, p->y, x, z);
  }
  convert(curve, curve->from_software, p->y);
  return BINCURVE_OK;
}

bincurve_result lift(const bincurve_device *device, affine *p, uint32_t bit) {
  if (!CAN(DECOMPRESS)) return lift_in_software(curve_of(device), p, bit);
  element k;
  WIPE(k);
  k[0] = bit;
  request asked;
  set_request(&asked, BINCURVE_COMMAND_DECOMPRESS, k);
  asked.x = p->x;
  const bincurve_result result = run(device, &asked, p->x, p->y);
  // bincurve_decompress works while the core multiplies.
  return result == BINCURVE_BUSY ? lift_in_software(curve_of(device), p, bit) : result;
}

bincurve_result decode(const bincurve_device *device, affine *p, const uint8_t *point, size_t size) {
  const unsigned m = curve_of(device)->m;
  const size_t bytes = bincurve_field_bytes(device);
  if (!point || size <= bytes || !from_octets(p->x, m, point + 1, bytes, MOST_SIGNIFICANT_FIRST)) {
    return BINCURVE_INVALID_POINT;
  }
  if ((point[0] | 1) == 3 && size == 1 + bytes) return lift(device, p, point[0] & 1u);
  const int is_whole = point[0] == 4 && size == 1 + 2 * bytes &&
                       from_octets(p->y, m, point + 1 + bytes, bytes, MOST_SIGNIFICANT_FIRST);
  return is_whole ? BINCURVE_OK : BINCURVE_INVALID_POINT;
}

bincurve_result decode_key(const bincurve_device *device, affine *p, const uint8_t *point,
                           size_t size) {
  affine answer;
  if (!curve_of(device)->suits_protocols) return BINCURVE_UNSUPPORTED;
  TRY(decode(device, p, point, size));
  if (CAN(VALIDATE)) {
    request asked;
    set_request(&asked, BINCURVE_COMMAND_VALIDATE, NULL);
    asked.x = p->x;
    asked.y = p->y;
    TRY(run(device, &asked, answer.x, answer.y));
    // The answer is the point that the core tested.
    return is_equal(answer.x, p->x) & is_equal(answer.y, p->y) ? BINCURVE_OK : BINCURVE_FAULT;
  }
  const bincurve_result result = multiply_public(device, curve_of(device)->n, p, &answer);
  if (result == BINCURVE_OK) return BINCURVE_INVALID_POINT;
  return result == BINCURVE_INFINITY ? BINCURVE_OK : result;
}

bincurve_result encode(const bincurve_device *device, bincurve_result result, affine *p,
                       uint8_t *out_point) {
  const size_t bytes = bincurve_field_bytes(device);
  if (result != BINCURVE_OK) WIPE(*p);
  out_point[0] = result == BINCURVE_OK ? 4 : 0;
  to_octets(out_point + 1, bytes, p->x, MOST_SIGNIFICANT_FIRST);
  to_octets(out_point + 1 + bytes, bytes, p->y, MOST_SIGNIFICANT_FIRST);
  WIPE(*p);
  return result;
}

bincurve_result read_private(const bincurve_device *device, element d, const uint8_t *octets,
                             size_t size) {
  const curve_table *curve = curve_of(device);
  if (!octets) return BINCURVE_BAD_ARGUMENT;
  const uint32_t fits = from_octets(d, curve->m, octets, size, MOST_SIGNIFICANT_FIRST);
  return reveal(fits & is_in_range(curve, d)) ? BINCURVE_OK : BINCURVE_BAD_ARGUMENT;
}

// sum = (sum + term) mod n, for numbers below n.
static void add_mod_n(const curve_table *curve, element sum, const element term) {
  const uint32_t carry = add_words(sum, sum, term, UINT32_MAX, 0);
  const uint32_t too_large = carry | (is_less(sum, curve->n) ^ 1);
  add_words(sum, sum, curve->n, mask_of(too_large), UINT32_MAX);
}

void times_cofactor(const curve_table *curve, element k) {
  element once;
  unsigned bit = curve->m - 1;
  while (!bit_of(curve->h, bit)) bit--;
  copy(once, k);
  while (bit--) {
    add_mod_n(curve, k, k);
    if (bit_of(curve->h, bit)) add_mod_n(curve, k, once);
  }
  WIPE(once);
}

// A ladder without `randomize` does little on leading zeros, and so shows how many there are.
// This gives the largest number below 2^m that is congruent to k.
static void lengthen(const curve_table *curve, element out, const element k) {
  const uint32_t carry = add_words(out, k, curve->last_multiple, UINT32_MAX, 0);
  const uint32_t too_large = carry | (bits_from(out, WORDS, curve->m) & 1);
  add_words(out, out, curve->n, mask_of(too_large), UINT32_MAX);
}

// Where a trace shows the lowest bits of the scalar, this adds n until they are those of 1.
static void fix_low_bits(const curve_table *curve, element out, const element k) {
  const uint32_t shown = (UINT32_C(1) << BINCURVE_LOW_BITS_SHOWN) - 1;
  element sum;
  copy(out, k);
  for (uint32_t left = shown; left; left--) {
    const uint32_t carry = add_words(sum, out, curve->n, UINT32_MAX, 0);
    const uint32_t too_large = carry | (bits_from(sum, WORDS, curve->m) & 1);
    const uint32_t stays = too_large | is_zero_word((out[0] & shown) ^ 1);
    add_words(out, out, curve->n, ~mask_of(stays), 0);
  }
  WIPE(sum);
}

static bincurve_result multiply_once(const bincurve_device *device, xof *draws, const element k,
                                     const affine *p, affine *out) {
  const curve_table *curve = curve_of(device);
  element scalar, mask;
  request asked;
  set_multiplication(curve, &asked, scalar, p, SECRET);
  // To a comb every bit is a sign, so a leading zero is no less work than any other bit.
  if (asked.command == BINCURVE_COMMAND_BASE) copy(scalar, k);
  else if (BINCURVE_LOW_BITS_SHOWN) fix_low_bits(curve, scalar, k);
  else lengthen(curve, scalar, k);
  if (HAS(ENTROPY)) {
    draw_bits(curve, draws, mask, curve->m);
    asked.entropy = mask;
  }
  const bincurve_result result = run(device, &asked, out->x, out->y);
  WIPE(scalar);
  WIPE(mask);
  return result;
}

// A fault in the key gives a point of the curve, and one that tells which bit it has changed. Where
// the core's own checks cannot see such a fault, it is asked twice.
bincurve_result multiply_masked(const bincurve_device *device, xof *draws, const element k,
                                const affine *p, affine *out) {
  if (!BINCURVE_MULTIPLIES_TWICE) return multiply_once(device, draws, k, p, out);
  affine first;
  const bincurve_result first_outcome = multiply_once(device, draws, k, p, &first);
  bincurve_result result = first_outcome;
  if (first_outcome == BINCURVE_OK || first_outcome == BINCURVE_INFINITY) {
    result = multiply_once(device, draws, k, p, out);
    const int agrees =
        result == first_outcome && reveal(is_equal(first.x, out->x) & is_equal(first.y, out->y));
    if (!agrees) result = BINCURVE_FAULT;
  }
  WIPE(first);
  return result;
}

// A core without ENTROPY takes no mask, and then nothing is hashed.
static bincurve_result begin_masks(const bincurve_device *device, xof *draws, const element k,
                                   const affine *p) {
  if (!HAS(ENTROPY)) return BINCURVE_OK;
  return begin_draws(device, draws, FOR_MASKS, k, p ? p->x : curve_of(device)->gx);
}

bincurve_result multiply_secret(const bincurve_device *device, const element k, const affine *p,
                                affine *out) {
  xof draws;
  bincurve_result result = begin_masks(device, &draws, k, p);
  if (result == BINCURVE_OK) result = multiply_masked(device, &draws, k, p, out);
  WIPE(draws);
  return result;
}
