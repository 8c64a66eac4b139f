// A part of bincurve.c: those functions of bincurve_words.h that are too long to stand in line.

uint32_t from_octets(element out, unsigned bits, const uint8_t *octets, size_t size,
                     byte_order order) {
  const ptrdiff_t step = order == LEAST_SIGNIFICANT_FIRST ? 1 : -1;
  ptrdiff_t at = step > 0 ? 0 : (ptrdiff_t)size - 1;
  uint32_t excess = 0;
  for (size_t i = 0; i < WORDS || size; i++) {
    uint32_t word = 0;
    if (size >= 4) {
      word = octets[at] | (uint32_t)octets[at + step] << 8 | (uint32_t)octets[at + 2 * step] << 16 |
             (uint32_t)octets[at + 3 * step] << 24;
      size -= 4, at += 4 * step;
    } else {
      for (unsigned shift = 0; size; size--, shift += 8, at += step) {
        word |= (uint32_t)octets[at] << shift;
      }
    }
    if (i < WORDS) out[i] = word;
    else excess |= word;
  }
  return keep_bits(out, bits) & is_zero_word(excess);
}

void to_octets(uint8_t *octets, size_t size, const element e, byte_order order) {
  const ptrdiff_t step = order == LEAST_SIGNIFICANT_FIRST ? 1 : -1;
  ptrdiff_t at = step > 0 ? 0 : (ptrdiff_t)size - 1;
  unsigned i = 0;
  for (; size >= 4; size -= 4, at += 4 * step) {
    const uint32_t word = e[i++];
    octets[at] = (uint8_t)word;
    octets[at + step] = (uint8_t)(word >> 8);
    octets[at + 2 * step] = (uint8_t)(word >> 16);
    octets[at + 3 * step] = (uint8_t)(word >> 24);
  }
  const uint32_t last = i < WORDS ? e[i] : 0;
  for (unsigned octet = 0; octet < size % 4; octet++, at += step) {
    octets[at] = (uint8_t)(last >> 8 * octet);
  }
}

uint32_t add_words(element sum, const element a, const element b, uint32_t mask, uint32_t flip) {
  uint32_t carry = flip & 1;
  FOR_EACH_WORD(i) {
    const uint32_t left = a[i], right = (b[i] & mask) ^ flip, total = left + right + carry;
    carry = ((left & right) | ((left | right) & ~total)) >> 31;
    sum[i] = total;
  }
  return carry;
}
