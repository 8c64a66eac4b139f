// A software baseline: kP on one CPU core, by the Montgomery ladder on its carry-less multiplier.
// It does what a core's `multiply` does without protections: the point check, m rounds in constant
// time, one inversion, and the recovery of y.
//
// curve.h defines M; TAPS, the polynomial's exponents below m; and CURVE_A and CURVE_B, as words.
// Each line of input is k, x and y, as words in hex, the lowest first; it answers likewise with kP.
// After the input, it prints how many products a second it makes.
#include <immintrin.h>
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "curve.h"

enum { WORDS = (M + 63) / 64 };

#define UNROLLED _Pragma("GCC unroll 32")
#define INLINE static inline __attribute__((always_inline))

typedef struct {
  uint64_t words[WORDS];
} element;

static const unsigned taps[] = {TAPS};
static const element a = {{CURVE_A}}, b = {{CURVE_B}}, one = {{1}};

INLINE element add(element p, element q) {
  UNROLLED for (int i = 0; i < WORDS; i++) p.words[i] ^= q.words[i];
  return p;
}

// Adds high x^position (f - x^m), which equals high x^(position + m).
INLINE void fold(uint64_t *wide, uint64_t high, unsigned position) {
  UNROLLED for (unsigned t = 0; t < sizeof taps / sizeof *taps; t++) {
    const unsigned bit = position + taps[t];
    wide[bit / 64] ^= high << bit % 64;
    if (bit % 64) wide[bit / 64 + 1] ^= high >> (64 - bit % 64);
  }
}

// The polynomial's second term must be at least 64 below its first, and 64 must not divide m.
INLINE element reduced(uint64_t *wide) {
  UNROLLED for (int i = (2 * M - 2) / 64; i >= WORDS; i--) fold(wide, wide[i], 64 * i - M);
  const uint64_t excess = wide[WORDS - 1] >> M % 64;
  wide[WORDS - 1] ^= excess << M % 64;
  fold(wide, excess, 0);
  element rest;
  UNROLLED for (int i = 0; i < WORDS; i++) rest.words[i] = wide[i];
  return rest;
}

INLINE __m128i word_product(uint64_t p, uint64_t q) {
  return _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)p), _mm_cvtsi64_si128((int64_t)q), 0);
}

INLINE element times(element p, element q) {
  __m128i columns[2 * WORDS - 1] = {0};
  uint64_t wide[2 * WORDS] = {0};
  UNROLLED for (int i = 0; i < WORDS; i++) {
    UNROLLED for (int j = 0; j < WORDS; j++) columns[i + j] ^= word_product(p.words[i], q.words[j]);
  }
  UNROLLED for (int i = 0; i < 2 * WORDS - 1; i++) {
    wide[i] ^= (uint64_t)_mm_cvtsi128_si64(columns[i]);
    wide[i + 1] = (uint64_t)_mm_extract_epi64(columns[i], 1);
  }
  return reduced(wide);
}

INLINE element square(element p) {
  uint64_t wide[2 * WORDS];
  UNROLLED for (int i = 0; i < WORDS; i++) {
    const __m128i spread = word_product(p.words[i], p.words[i]);
    wide[2 * i] = (uint64_t)_mm_cvtsi128_si64(spread);
    wide[2 * i + 1] = (uint64_t)_mm_extract_epi64(spread, 1);
  }
  return reduced(wide);
}

INLINE void swap_if(uint64_t bit, element *p, element *q) {
  UNROLLED for (int i = 0; i < WORDS; i++) {
    const uint64_t difference = (p->words[i] ^ q->words[i]) & -bit;
    p->words[i] ^= difference;
    q->words[i] ^= difference;
  }
}

static element squared_often(element p, int count) {
  while (count--) p = square(p);
  return p;
}

// By Itoh and Tsujii. `power` is p^(2^reached - 1).
static element inverse(element p) {
  element power = p;
  for (int bit = 30 - __builtin_clz(M - 1), reached = 1; bit >= 0; bit--) {
    power = times(squared_often(power, reached), power);
    reached *= 2;
    if ((M - 1) >> bit & 1) power = times(square(power), p), reached++;
  }
  return square(power);
}

static int is_on_curve(element x, element y) {
  const element error = add(add(times(y, add(x, y)), times(square(x), add(x, a))), b);
  uint64_t any = 0;
  for (int i = 0; i < WORDS; i++) any |= error.words[i];
  return any == 0;
}

// For a k for which neither kP nor (k + 1)P is infinity. `c` is the fourth root of b.
static int multiply(element c, element k, element *x, element *y) {
  if (!is_on_curve(*x, *y)) return 0;
  element x1 = one, z1 = {{0}}, x2 = *x, z2 = one;
  uint64_t swapped = 0;
  for (int position = M - 1; position >= 0; position--) {
    const uint64_t bit = k.words[position / 64] >> position % 64 & 1;
    swap_if(bit ^ swapped, &x1, &x2);
    swap_if(bit ^ swapped, &z1, &z2);
    swapped = bit;
    const element left = times(x1, z2), right = times(x2, z1), xz = times(x1, z1);
    z2 = square(add(left, right));
    x2 = add(times(*x, z2), times(left, right));
    x1 = square(square(add(times(c, z1), x1)));
    z1 = square(xz);
  }
  swap_if(swapped, &x1, &x2);
  swap_if(swapped, &z1, &z2);

  const element zz = times(z1, z2), xz2 = times(*x, z2), over = inverse(times(*x, zz));
  const element slope = add(times(add(x1, times(*x, z1)), add(x2, xz2)), times(add(square(*x), *y), zz));
  const element new_x = times(times(x1, xz2), over);
  *y = add(times(times(add(*x, new_x), slope), over), *y);
  *x = new_x;
  return 1;
}

static int read_element(element *e) {
  for (int i = 0; i < WORDS; i++) {
    if (scanf("%" SCNx64, &e->words[i]) != 1) return 0;
  }
  return 1;
}

static void print_element(element e) {
  for (int i = 0; i < WORDS; i++) printf("%" PRIx64 " ", e.words[i]);
}

int main(void) {
  const element c = squared_often(b, M - 2);
  element k = one, x = one, y = one;
  while (read_element(&k) && read_element(&x) && read_element(&y)) {
    if (!multiply(c, k, &x, &y)) return 1;
    print_element(x);
    print_element(y);
    puts("");
  }
  // Each product is the next one's point, and is checked as such, so none can be left out.
  long count = 0;
  const clock_t start = clock();
  while (clock() - start < CLOCKS_PER_SEC) {
    for (int batch = 0; batch < 100; batch++, count++) {
      if (!multiply(c, k, &x, &y)) return 1;
    }
  }
  printf("%f\n", (double)count * CLOCKS_PER_SEC / (double)(clock() - start));
  return 0;
}
