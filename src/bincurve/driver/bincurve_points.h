// A part of bincurve.c: points and private keys, as every call reads, checks and multiplies them.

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
    field_multiply(curve, p->y, x, z);
  }
  convert(curve, curve->from_software, p->y);
  return BINCURVE_OK;
}

bincurve_result lift(const bincurve_device *device, affine *p, uint32_t bit) {
  if (!CAN(DECOMPRESS)) return lift_in_software(curve_of(device), p, bit);
  element k;
  WIPE(k);
  k[0] = bit;
  const request asked = {BINCURVE_COMMAND_DECOMPRESS, k, p->x, NULL, NULL, NULL};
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
  TRY(decode(device, p, point, size));
  if (CAN(VALIDATE)) {
    const request asked = {BINCURVE_COMMAND_VALIDATE, NULL, p->x, p->y, NULL, NULL};
    TRY(run(device, &asked, answer.x, answer.y));
    // The answer is the point that the core tested.
    return is_equal(answer.x, p->x) & is_equal(answer.y, p->y) ? BINCURVE_OK : BINCURVE_FAULT;
  }
  const request asked = {BINCURVE_COMMAND_MULTIPLY, curve_of(device)->n, p->x, p->y, NULL, NULL};
  const bincurve_result result = run(device, &asked, answer.x, answer.y);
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

// A ladder does little on leading zeros, and so shows how many there are. This has the core
// multiply by the largest number below 2^m that is congruent to k.
bincurve_result multiply_secret(const bincurve_device *device, const element k, affine *p) {
  const curve_table *curve = curve_of(device);
  element padded;
  const uint32_t carry = add_words(padded, k, curve->last_multiple, UINT32_MAX, 0);
  const uint32_t too_large = carry | (bits_from(padded, WORDS, curve->m) & 1);
  add_words(padded, padded, curve->n, mask_of(too_large), UINT32_MAX);
  const bincurve_result result = multiply(device, padded, p);
  WIPE(padded);
  return result;
}

bincurve_result multiply_base(const bincurve_device *device, const element k, affine *p) {
  // To a comb every bit is a sign, so a leading zero is no less work than any other bit.
  const request asked = {BINCURVE_COMMAND_BASE, k, NULL, NULL, NULL, NULL};
  if (CAN(BASE)) return run(device, &asked, p->x, p->y);
  copy(p->x, curve_of(device)->gx);
  copy(p->y, curve_of(device)->gy);
  return multiply_secret(device, k, p);
}
