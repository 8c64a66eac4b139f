// Private to the driver: its hash, whose code is in bincurve_ascon.h.
#ifndef BINCURVE_XOF_H
#define BINCURVE_XOF_H

#include "bincurve_words.h"

#define xof_begin bincurve_private_xof_begin
#define xof_absorb bincurve_private_xof_absorb
#define xof_end_input bincurve_private_xof_end_input
#define xof_squeeze bincurve_private_xof_squeeze

typedef struct {
  uint32_t words[5][2];
  uint32_t position;  // of the next octet, in the first word
} xof;

// All input is absorbed, then ended, and then any amount of output is squeezed.
void xof_begin(xof *state);
void xof_absorb(xof *state, uint8_t octet);
void xof_end_input(xof *state);
uint8_t xof_squeeze(xof *state);

// A purpose and the curve's fingerprint come first, which keeps all uses of the hash apart.
// The purpose 5 is the core's own, for the keys that it derives.
typedef enum { FOR_ECDSA = 1, FOR_DSTU = 2, FOR_MASKS = 3, FOR_A_KEY = 4, FOR_A_LABEL = 6 } purpose;
enum { FINGERPRINT_BYTES = 7 };

static inline void absorb_octets(xof *state, const uint8_t *octets, size_t size) {
  while (size--) xof_absorb(state, *octets++);
}

static inline void absorb_header(xof *state, purpose what_for, const uint8_t *fingerprint) {
  xof_begin(state);
  xof_absorb(state, (uint8_t)what_for);
  absorb_octets(state, fingerprint, FINGERPRINT_BYTES);
}

// It takes as many 32-bit words as m needs, least significant first, and keeps the lowest bits.
static inline void squeeze_number(xof *state, unsigned m, element out, unsigned bits) {
  wipe_words(out, WORDS);
  for (unsigned i = 0; i < WORDS && 32 * i < m; i++) {
    for (unsigned shift = 0; shift < 32; shift += 8) out[i] |= (uint32_t)xof_squeeze(state) << shift;
  }
  keep_bits(out, bits);
}

// What a core gets in a label's place. Returns whether the label is one that it takes.
static inline int digest_label(element out, unsigned m, const uint8_t *fingerprint,
                               const uint8_t *label, size_t size) {
  xof state;
  if (size > BINCURVE_MAX_LABEL_BYTES || (size && !label)) return 0;
  absorb_header(&state, FOR_A_LABEL, fingerprint);
  absorb_octets(&state, label, size);
  xof_end_input(&state);
  squeeze_number(&state, m, out, m);
  return 1;
}

#endif
