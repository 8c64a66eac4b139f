#include "aes_mmo.h"

void wipe(void *object, size_t size) {
  for (volatile uint8_t *octet = object; size--;) *octet++ = 0;
}

static uint8_t twice(uint8_t a) { return (uint8_t)(a << 1 ^ (0x1B & -(a >> 7))); }

static uint8_t times(uint8_t a, uint8_t b) {
  uint8_t product = 0;
  for (int bit = 7; bit >= 0; bit--) product = twice(product) ^ (a & -(b >> bit & 1));
  return product;
}

// The inverse, a^254, and then the affine map of FIPS 197.
static uint8_t s_box(uint8_t a) {
  uint8_t power = a;
  for (int ones = 1; ones < 7; ones++) power = times(times(power, power), a);
  const unsigned inverse = times(power, power);
  const unsigned sum = inverse ^ inverse << 1 ^ inverse << 2 ^ inverse << 3 ^ inverse << 4;
  return (uint8_t)(sum ^ sum >> 8 ^ 0x63);
}

static void next_round_key(uint8_t key[BLOCK], uint8_t round_constant) {
  for (int row = 0; row < 4; row++) key[row] ^= s_box(key[12 + (row + 1) % 4]);
  key[0] ^= round_constant;
  for (int i = 4; i < BLOCK; i++) key[i] ^= key[i - 4];
}

// state = AES(key = state, block) + block.
static void compress(uint8_t state[BLOCK], const uint8_t block[BLOCK]) {
  uint8_t text[BLOCK], shifted[BLOCK], round_constant = 1, *const key = state;
  for (int i = 0; i < BLOCK; i++) text[i] = block[i] ^ key[i];
  for (int round = 1; round <= 10; round++, round_constant = twice(round_constant)) {
    next_round_key(key, round_constant);
    for (int i = 0; i < BLOCK; i++) shifted[i] = s_box(text[5 * i % BLOCK]);
    for (int i = 0; i < BLOCK; i++) {
      const uint8_t *column = shifted + i / 4 * 4;
      const uint8_t sum = column[0] ^ column[1] ^ column[2] ^ column[3];
      const uint8_t mixing = round < 10 ? sum ^ twice(shifted[i] ^ column[(i + 1) % 4]) : 0;
      text[i] = shifted[i] ^ mixing ^ key[i];
    }
  }
  for (int i = 0; i < BLOCK; i++) state[i] = text[i] ^ block[i];
  wipe(text, BLOCK);
  wipe(shifted, BLOCK);
}

static void add_octet(mmo *hash, uint8_t octet) {
  hash->block[hash->size++ % BLOCK] = octet;
  if (hash->size % BLOCK == 0) compress(hash->state, hash->block);
}

void mmo_add(mmo *hash, const uint8_t *octets, size_t size) {
  while (size--) add_octet(hash, *octets++);
}

void mmo_finish(mmo *hash, uint8_t digest[BLOCK]) {
  const size_t bits = 8 * hash->size;
  add_octet(hash, 0x80);
  while (hash->size % BLOCK != BLOCK - 2) add_octet(hash, 0);
  add_octet(hash, (uint8_t)(bits >> 8));
  add_octet(hash, (uint8_t)bits);
  for (int i = 0; i < BLOCK; i++) digest[i] = hash->state[i];
  wipe(hash, sizeof *hash);
}

static void keyed_hash(const uint8_t key[BLOCK], uint8_t pad, const uint8_t *message, size_t size,
                       uint8_t digest[BLOCK]) {
  mmo hash;
  wipe(&hash, sizeof hash);
  for (int i = 0; i < BLOCK; i++) add_octet(&hash, key[i] ^ pad);
  mmo_add(&hash, message, size);
  mmo_finish(&hash, digest);
}

void hmac(const uint8_t key[BLOCK], const uint8_t *message, size_t size, uint8_t tag[BLOCK]) {
  keyed_hash(key, 0x36, message, size, tag);
  keyed_hash(key, 0x5C, tag, BLOCK, tag);
}
