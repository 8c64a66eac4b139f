// Private to the driver: numbers of m bits. Nothing here branches on a value, or indexes by one.
#ifndef BINCURVE_WORDS_H
#define BINCURVE_WORDS_H

#include "bincurve.h"

#define WORDS ((BINCURVE_M + 31) / 32)

typedef uint32_t element[WORDS];  // least significant word first
typedef enum { MOST_SIGNIFICANT_FIRST, LEAST_SIGNIFICANT_FIRST } byte_order;

// A checker of constant time defines this, to learn what the driver means to give away.
#ifndef BINCURVE_DECLASSIFY
#define BINCURVE_DECLASSIFY(variable) ((void)0)
#endif

// For a verdict on a secret that the caller will learn anyway, as that a key is out of range.
static inline uint32_t reveal(uint32_t verdict) {
  BINCURVE_DECLASSIFY(verdict);
  return verdict;
}

// All ones if the lowest bit is set. A compiler that saw through it might make a branch of its use.
static inline uint32_t mask_of(uint32_t bit) {
  uint32_t mask = 0u - (bit & 1u);
#ifdef __GNUC__
  __asm__("" : "+r"(mask));
#endif
  return mask;
}

// These write through volatile pointers, so that the compiler neither drops them nor calls libc.
static inline void wipe_words(volatile uint32_t *words, size_t count) {
  while (count--) *words++ = 0;
}

static inline void wipe_octets(volatile uint8_t *octets, size_t size) {
  while (size--) *octets++ = 0;
}

static inline void copy(volatile uint32_t *out, const element in) {
  for (unsigned i = 0; i < WORDS; i++) out[i] = in[i];
}

// For an object that is made of 32-bit words.
#define WIPE(object) wipe_words((uint32_t *)&(object), sizeof(object) / 4)

static inline uint32_t bit_of(const uint32_t *words, unsigned bit) {
  return words[bit / 32] >> bit % 32 & 1u;
}

// The 32 bits from this one up, of `count` words.
static inline uint32_t bits_from(const uint32_t *words, unsigned count, unsigned bit) {
  const unsigned i = bit / 32;
  const uint32_t low = i < count ? words[i] : 0, high = i + 1 < count ? words[i + 1] : 0;
  return low >> bit % 32 | high << 1 << (31 - bit % 32);
}

// It touches the word above that bit's too.
static inline void xor_at(uint32_t *words, uint32_t value, unsigned bit) {
  words[bit / 32] ^= value << bit % 32;
  words[bit / 32 + 1] ^= value >> 1 >> (31 - bit % 32);
}

static inline void xor_masked(element sum, const element term, uint32_t mask) {
  for (unsigned i = 0; i < WORDS; i++) sum[i] ^= term[i] & mask;
}

static inline void xor_into(element sum, const element term) { xor_masked(sum, term, UINT32_MAX); }

static inline uint32_t is_zero_word(uint32_t word) { return (~word & (word - 1)) >> 31; }

static inline uint32_t is_zero(const element e) {
  uint32_t any = 0;
  for (unsigned i = 0; i < WORDS; i++) any |= e[i];
  return is_zero_word(any);
}

static inline uint32_t is_equal(const element a, const element b) {
  uint32_t any = 0;
  for (unsigned i = 0; i < WORDS; i++) any |= a[i] ^ b[i];
  return is_zero_word(any);
}

static inline uint32_t is_less(const element a, const element b) {
  uint32_t borrow = 0;
  for (unsigned i = 0; i < WORDS; i++) {
    borrow = ((~a[i] & b[i]) | (~(a[i] ^ b[i]) & (a[i] - b[i] - borrow))) >> 31;
  }
  return borrow;
}

// Keeps the lowest bits, and returns whether all the others were zero.
static inline uint32_t keep_bits(element e, unsigned bits) {
  uint32_t dropped = 0;
  for (unsigned i = bits / 32; i < WORDS; i++) {
    const uint32_t excess = e[i] & (i == bits / 32 ? UINT32_MAX << bits % 32 : UINT32_MAX);
    dropped |= excess;
    e[i] ^= excess;
  }
  return is_zero_word(dropped);
}

// Keeps the number's lowest bits, and returns whether it had no others.
static inline uint32_t from_octets(element out, unsigned bits, const uint8_t *octets, size_t size,
                                   byte_order order) {
  uint32_t excess = 0, word = 0;
  wipe_words(out, WORDS);
  for (size_t i = size; i--;) {
    word = word << 8 | octets[order == LEAST_SIGNIFICANT_FIRST ? i : size - 1 - i];
    if (i % 4) continue;
    if (i / 4 < WORDS) out[i / 4] = word;
    else excess |= word;
  }
  return keep_bits(out, bits) & is_zero_word(excess);
}

static inline void to_octets(uint8_t *octets, size_t size, const element e, byte_order order) {
  uint32_t word = 0;
  for (size_t i = 0; i < size; i++, word >>= 8) {
    if (i % 4 == 0) word = i / 4 < WORDS ? e[i / 4] : 0;
    octets[order == LEAST_SIGNIFICANT_FIRST ? i : size - 1 - i] = (uint8_t)word;
  }
}

// A digest as a big-endian number, cut to its leftmost bits if it has more.
static inline void leftmost_bits(element out, unsigned bits, const uint8_t *digest, size_t size) {
  const size_t taken = size < (bits + 7) / 8 ? size : (bits + 7) / 8;
  from_octets(out, 32 * WORDS, digest, taken, MOST_SIGNIFICANT_FIRST);
  if (8 * taken <= bits) return;
  for (unsigned i = 0; i < WORDS; i++) {
    out[i] = bits_from(out, WORDS, 32 * i + 8 * (unsigned)taken - bits);
  }
}

#endif
