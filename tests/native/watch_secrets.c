// Stands between the driver and its host, by the linker's --wrap.
//
// Under Valgrind, secrets are marked undefined, and so is whatever the core computes from them: a
// branch or an address that depends on one is then an error. Without Valgrind, each call runs on
// a stack of its own, which is then saved to the file that STACK_FILE names.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "driver/bincurve.h"

enum { MOST_ARGUMENTS = 12 };

typedef uintptr_t word;
typedef bincurve_result any_call(word, word, word, word, word, word, word, word, word, word, word, word);

uint32_t __real_bincurve_read32(uintptr_t address);
void __real_bincurve_write32(uintptr_t address, uint32_t value);

static uint8_t stack[16384];
static ucontext_t host, driver;
static void (*errand)(void);  // what the driver waits for the host to do

// Static, so that no copy of them is on the driver's stack.
static any_call *call;
static word a[MOST_ARGUMENTS];
static bincurve_result result;
static uintptr_t at;
static uint32_t data;
static uint8_t *wanted;
static size_t wanted_size;
static int (*hosts_random)(void *, uint8_t *, size_t), random_failed;
static int is_on_own_stack, core_has_secret;

static void on_host(void (*job)(void)) {
  errand = job;
  if (is_on_own_stack) swapcontext(&driver, &host);
  else job();
}

static void do_read(void) {
  data = __real_bincurve_read32(at);
  const int is_result = at % 0x1000 >= BINCURVE_REG_RESULT_X;
  if (is_result && core_has_secret) VALGRIND_MAKE_MEM_UNDEFINED(&data, sizeof data);
}

static void do_write(void) {
  uint32_t undefined_bits = 0;
  VALGRIND_GET_VBITS(&data, &undefined_bits, sizeof data);
  VALGRIND_MAKE_MEM_DEFINED(&data, sizeof data);
  // A result does not depend on the entropy.
  if (undefined_bits && at % 0x1000 < BINCURVE_REG_ENTROPY) core_has_secret = 1;
  if (at % 0x1000 == BINCURVE_REG_COMMAND && data == BINCURVE_COMMAND_ABORT) core_has_secret = 0;
  __real_bincurve_write32(at, data);
}

static void do_random(void) {
  random_failed = hosts_random(NULL, wanted, wanted_size);
  VALGRIND_MAKE_MEM_UNDEFINED(wanted, wanted_size);
}

uint32_t __wrap_bincurve_read32(uintptr_t address) {
  at = address;
  on_host(do_read);
  return data;
}

void __wrap_bincurve_write32(uintptr_t address, uint32_t value) {
  at = address, data = value;
  on_host(do_write);
}

static int secret_random(void *context, uint8_t *buffer, size_t size) {
  (void)context;
  wanted = buffer, wanted_size = size;
  on_host(do_random);
  return random_failed;
}

static void make_call(void) {
  result = call(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11]);
  errand = NULL;
}

static void make_call_on_own_stack(const char *path) {
  memset(stack, 0, sizeof stack);
  getcontext(&driver);
  driver.uc_stack.ss_sp = stack, driver.uc_stack.ss_size = sizeof stack, driver.uc_link = &host;
  makecontext(&driver, make_call, 0);
  is_on_own_stack = 1;
  while (swapcontext(&host, &driver), errand) errand();
  is_on_own_stack = 0;
  FILE *file = fopen(path, "wb");
  fwrite(stack, 1, sizeof stack, file);
  fclose(file);
}

// The inputs follow the device and some plain numbers. `secrets` has a bit for each that is one.
static bincurve_result watch(unsigned numbers, unsigned inputs, unsigned secrets) {
  const word *given = a + 1 + numbers;
  bincurve_device device = *(bincurve_device *)a[0];
  hosts_random = device.random;
  device.random = secret_random;
  a[0] = (word)&device;
  for (unsigned i = 0; i < inputs; i++) {
    if (secrets >> i & 1) VALGRIND_MAKE_MEM_UNDEFINED(given[2 * i], given[2 * i + 1]);
  }
  if (getenv("STACK_FILE")) make_call_on_own_stack(getenv("STACK_FILE"));
  else make_call();
  VALGRIND_MAKE_MEM_DEFINED_IF_ADDRESSABLE(given[2 * inputs], BINCURVE_MAX_POINT_BYTES);
  return result;
}

#define WATCH(name, numbers, inputs, secrets)                                                     \
  any_call __real_bincurve_##name;                                                                \
  bincurve_result __wrap_bincurve_##name(word b, word c, word d, word e, word f, word g, word h,  \
                                         word i, word j, word k, word l, word m) {                \
    memcpy(a, (word[]){b, c, d, e, f, g, h, i, j, k, l, m}, sizeof a);                            \
    call = __real_bincurve_##name;                                                                \
    return watch(numbers, inputs, secrets);                                                       \
  }

WATCH(multiply, 0, 2, 1)
WATCH(public_key, 0, 1, 1)
WATCH(public_key_dstu, 0, 1, 1)
WATCH(ecdh, 0, 2, 1)
WATCH(ecdh_cofactor, 0, 2, 1)
WATCH(ecdsa_sign, 0, 2, 1)
WATCH(ecdsa_sign_with_nonce, 0, 3, 5)
WATCH(dstu_sign, 0, 2, 1)
WATCH(dstu_sign_with_nonce, 0, 3, 5)
WATCH(mqv, 0, 5, 3)
WATCH(ecqv_private_key, 0, 5, 6)
WATCH(generate_key, 0, 0, 0)
WATCH(slot_import, 2, 1, 1)
