// A part of bincurve.c: Ascon-XOF128, as NIST SP 800-232 defines it.
//
// The state is five 64-bit words. Each is kept as a low and a high half, so that a small CPU needs
// no library for 64-bit shifts. Octets go in and out of the first word, least significant first.

enum { LOW, HIGH, RATE_BYTES = 8 };

// Ascon's S-box, on 32 columns of the state at once.
static inline void substitute(uint32_t words[5][2], unsigned half) {
  const uint32_t x0 = words[0][half] ^ words[4][half];
  const uint32_t x1 = words[1][half];
  const uint32_t x2 = words[2][half] ^ words[1][half];
  const uint32_t x3 = words[3][half];
  const uint32_t x4 = words[4][half] ^ words[3][half];
  const uint32_t y0 = x0 ^ (~x1 & x2);
  const uint32_t y1 = x1 ^ (~x2 & x3);
  const uint32_t y2 = x2 ^ (~x3 & x4);
  const uint32_t y3 = x3 ^ (~x4 & x0);
  const uint32_t y4 = x4 ^ (~x0 & x1);
  words[0][half] = y0 ^ y4;
  words[1][half] = y1 ^ y0;
  words[2][half] = ~y2;
  words[3][half] = y3 ^ y2;
  words[4][half] = y4;
}

// One half of a 64-bit word that is rotated right by `bits`, which is no multiple of 32.
static inline uint32_t rotated(uint32_t this_half, uint32_t other_half, unsigned bits) {
  if (bits < 32) return this_half >> bits | other_half << (32 - bits);
  return other_half >> (bits - 32) | this_half << (64 - bits);
}

// Adds two of its own rotations to a word.
static inline void diffuse(uint32_t word[2], unsigned first, unsigned second) {
  const uint32_t low = word[LOW], high = word[HIGH];
  word[LOW] = low ^ rotated(low, high, first) ^ rotated(low, high, second);
  word[HIGH] = high ^ rotated(high, low, first) ^ rotated(high, low, second);
}

// It works on a copy of the state, which a compiler can keep in registers. Without `opaque`, one
// might make that copy with the C library's memcpy.
static void permute(xof *state) {
  uint32_t words[5][2];
  UNROLLED for (unsigned i = 0; i < 10; i++) words[i / 2][i % 2] = opaque(state->words[i / 2][i % 2]);
  uint32_t constant = 0xF0;
  for (unsigned round = 0; round < 12; round++, constant -= 0x0F) {
    words[2][LOW] ^= constant;
    substitute(words, LOW);
    substitute(words, HIGH);
    diffuse(words[0], 19, 28);
    diffuse(words[1], 61, 39);
    diffuse(words[2], 1, 6);
    diffuse(words[3], 10, 17);
    diffuse(words[4], 7, 41);
  }
  UNROLLED for (unsigned i = 0; i < 10; i++) state->words[i / 2][i % 2] = opaque(words[i / 2][i % 2]);
  state->position = 0;
}

void xof_begin(xof *state) {
  WIPE(*state);
  state->words[0][LOW] = UINT32_C(0x00CC0003);
  state->words[0][HIGH] = UINT32_C(0x00000800);
  permute(state);
}

static void add_octet(xof *state, uint32_t octet) {
  state->words[0][state->position / 4] ^= octet << 8 * (state->position % 4);
}

void xof_absorb(xof *state, uint8_t octet) {
  add_octet(state, octet);
  if (++state->position == RATE_BYTES) permute(state);
}

void xof_end_input(xof *state) {
  add_octet(state, 0x01);
  state->position = RATE_BYTES;  // so that the first output octet needs a permutation
}

uint8_t xof_squeeze(xof *state) {
  if (state->position == RATE_BYTES) permute(state);
  const uint32_t at = state->position++;
  return (uint8_t)(state->words[0][at / 4] >> 8 * (at % 4));
}
