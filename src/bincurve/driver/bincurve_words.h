// Private to the driver: numbers of m bits. Nothing here branches on a value, or indexes by one.
#ifndef BINCURVE_WORDS_H
#define BINCURVE_WORDS_H

#include "bincurve.h"

#define WORDS ((BINCURVE_M + 31) / 32)

// On a small CPU, a loop over words takes half its time to count them. Only the loops that run often
// are unrolled, since all of them would add a third to the code.
#if defined(__GNUC__) && __GNUC__ >= 8 && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define UNROLLED _Pragma("GCC unroll 12")
#else
#define UNROLLED
#endif
#define FOR_EACH_WORD(i) for (unsigned i = 0; i < WORDS; i++)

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

// The same value, but the compiler knows nothing of it. One that knows a value to be a truth value
// may branch on it, as clang does for a Cortex-M0. AVR has no register for the `asm` to name.
static inline uint32_t opaque(uint32_t value) {
#if defined(__GNUC__) && !defined(__AVR__)
  __asm__("" : "+r"(value));
  return value;
#else
  volatile uint32_t stored = value;
  return stored;
#endif
}

// All ones if the lowest bit is set. Both the bit's origin and the mask's use are hidden.
static inline uint32_t mask_of(uint32_t bit) { return opaque(0u - (opaque(bit) & 1u)); }

// These write through volatile pointers, so that the compiler neither drops them nor calls libc.
static inline void wipe_words(volatile uint32_t *words, size_t count) {
  for (size_t i = 0; i < count; i++) words[i] = 0;
}

static inline void wipe_octets(volatile uint8_t *octets, size_t size) {
  while (size--) *octets++ = 0;
}

static inline void copy(volatile uint32_t *out, const element in) {
  FOR_EACH_WORD(i) out[i] = in[i];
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
  UNROLLED FOR_EACH_WORD(i) sum[i] ^= term[i] & mask;
}

static inline void xor_into(element sum, const element term) { xor_masked(sum, term, UINT32_MAX); }

static inline uint32_t is_zero_word(uint32_t word) { return opaque(~word & (word - 1)) >> 31; }

static inline uint32_t is_zero(const element e) {
  uint32_t any = 0;
  FOR_EACH_WORD(i) any |= e[i];
  return is_zero_word(any);
}

static inline uint32_t is_equal(const element a, const element b) {
  uint32_t any = 0;
  FOR_EACH_WORD(i) any |= a[i] ^ b[i];
  return is_zero_word(any);
}

static inline uint32_t is_less(const element a, const element b) {
  uint32_t borrow = 0;
  FOR_EACH_WORD(i) {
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

// The next three are in bincurve_numbers.h.
#define from_octets bincurve_private_from_octets
#define to_octets bincurve_private_to_octets
#define add_words bincurve_private_add_words

// Keeps the number's lowest bits, and returns whether it had no others.
uint32_t from_octets(element out, unsigned bits, const uint8_t *octets, size_t size,
                     byte_order order);
// The size is at most one more than that of an element, as n's may be.
void to_octets(uint8_t *octets, size_t size, const element e, byte_order order);
// sum = a + (b & mask), or a - (b & mask) if `flip` is all ones. Returns the carry.
uint32_t add_words(element sum, const element a, const element b, uint32_t mask, uint32_t flip);

// A digest as a big-endian number, cut to its leftmost bits if it has more.
static inline void leftmost_bits(element out, unsigned bits, const uint8_t *digest, size_t size) {
  const size_t taken = size < (bits + 7) / 8 ? size : (bits + 7) / 8;
  from_octets(out, 32 * WORDS, digest, taken, MOST_SIGNIFICANT_FIRST);
  if (8 * taken <= bits) return;
  FOR_EACH_WORD(i) {
    out[i] = bits_from(out, WORDS, 32 * i + 8 * (unsigned)taken - bits);
  }
}

#endif
