// Zigbee's hash, AES-MMO, and its HMAC. A real device has AES in hardware; this one is plain and
// slow, and computes its S-box so that no address depends on a secret.
#include <stddef.h>
#include <stdint.h>

enum { BLOCK = 16 };

// Begins as all zeros. A message has fewer than 8,192 octets.
typedef struct {
  uint8_t state[BLOCK], block[BLOCK];
  size_t size;
} mmo;

void wipe(void *object, size_t size);
void mmo_add(mmo *hash, const uint8_t *octets, size_t size);
void mmo_finish(mmo *hash, uint8_t digest[BLOCK]);  // and wipes the hash
void hmac(const uint8_t key[BLOCK], const uint8_t *message, size_t size, uint8_t tag[BLOCK]);
