// The example system, as its firmware sees it. inputs.h comes from system.py.
#include "ecc.h"
#include "inputs.h"

// Unless the firmware has taken these from another system's headers.
#ifndef CONSOLE
#define CONSOLE (*(volatile uint32_t *)0x10000000)
#define ECC_BASE 0x20000000
#endif

#define WITH_SIZE(array) array, sizeof array

__asm__(".section .start, \"ax\"\n la sp, stack_top\n call main\n ebreak\n .text");

static inline uint32_t cycles(void) {
  uint32_t now;
  __asm__ volatile("rdcycle %0" : "=r"(now));
  return now;
}

// One line: a name, and octets in hex.
static inline void show(const char *name, const uint8_t *octets, size_t size) {
  while (*name) CONSOLE = *name++;
  CONSOLE = '=';
  for (size_t i = 0; i < 2 * size; i++) {
    CONSOLE = "0123456789abcdef"[octets[i / 2] >> (i % 2 ? 0 : 4) & 15];
  }
  CONSOLE = '\n';
}

static inline void show_number(const char *name, uint32_t number) {
  const uint8_t octets[] = {number >> 24, number >> 16, number >> 8, number};
  show(name, WITH_SIZE(octets));
}

// Halts, unless the call gives ECC_OK.
static inline void require(ecc_result result) {
  if (result == ECC_OK) return;
  show_number("error", result);
  __asm__ volatile("ebreak");
}

#define TIMED(name, call)                  \
  do {                                     \
    const uint32_t start = cycles();       \
    require(call);                         \
    show_number(name, cycles() - start);   \
  } while (0)

// A real system needs a true random number generator here. This one hands out, once each, the
// octets that were built into the firmware for a single run.
static inline int built_in_random(void *context, uint8_t *buffer, size_t size) {
  size_t *used = context;
  if (size > sizeof entropy - *used) return 1;
  while (size--) *buffer++ = entropy[(*used)++];
  return 0;
}
