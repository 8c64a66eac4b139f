// Reads the numbers and the octet strings of a call. Buffers have their exact size, so that a sanitizer
// sees an overrun. A size of -1 is a null pointer.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  uint8_t *octets;
  size_t size;
} buffer;

static long long next_number(void) {
  long long number;
  fflush(stdout);
  if (scanf("%lld", &number) != 1) exit(0);
  return number;
}

static void read_octets(uint8_t *octets, size_t size) {
  for (size_t i = 0; i < size; i++) {
    unsigned octet;
    if (scanf("%2x", &octet) != 1) exit(1);
    octets[i] = (uint8_t)octet;
  }
}

static buffer next_buffer(void) {
  const long long size = next_number();
  buffer given = {NULL, 0};
  if (size < 0) return given;
  given.size = (size_t)size;
  given.octets = malloc(given.size);
  read_octets(given.octets, given.size);
  return given;
}
