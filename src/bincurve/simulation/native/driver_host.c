// Runs a folder's C driver, one call for each line of input:
//   CALL NUMBER OUTPUT_SIZE INPUT_COUNT, then each input as its size and its octets in hex
// The answer is "returned", the call's value and its output.
// Meanwhile the driver's accesses go out as "read OFFSET" and "write OFFSET VALUE", and its need of
// entropy as "random SIZE", and a call of its hook as "wait"; each waits for a reply.
// For a call on a key slot, the number's low byte is the slot and the next one the uses.
#include <string.h>

#include "host_input.h"

// Defines NAMED(suffix), for the driver's names, DRIVER_REVISION and DECLARED_CALLS.
#include "host_calls.h"

enum { BASE = 0x4000, MOST_INPUTS = 8, UNWRITTEN = 0xA5 };

uint32_t NAMED(read32)(uintptr_t address) {
  printf("\n@read %lld\n", (long long)address - BASE);
  return (uint32_t)next_number();
}

void NAMED(write32)(uintptr_t address, uint32_t value) {
  printf("\n@write %lld %lu\n", (long long)address - BASE, (unsigned long)value);
  next_number();
}

static int random_octets(void *context, uint8_t *octets, size_t size) {
  (void)context;
  printf("\n@random %lu\n", (unsigned long)size);
  if (next_number() != 0) return 1;
  read_octets(octets, size);
  return 0;
}

#if DRIVER_REVISION >= 3
static int wait_for_core(void *context) {
  (void)context;
  printf("\n@wait\n");
  return (int)next_number();
}
#endif

static long load_program(NAMED(device) *device, buffer given) {
  const size_t count = given.size / 2;
  uint16_t *words = malloc(count * sizeof *words);
  for (size_t i = 0; i < count; i++)
    words[i] = (uint16_t)(given.octets[2 * i] << 8 | given.octets[2 * i + 1]);
  const long result = NAMED(load_program)(device, words, count);
  free(words);
  return result;
}

static long dispatch(NAMED(device) *device, const char *call, unsigned number, const buffer *inputs,
                     buffer *output) {
#define IS(name) (strcmp(call, name) == 0)
#define INPUT(index) inputs[index].octets, inputs[index].size
  DECLARED_CALLS
  if (IS("init")) return NAMED(init)(device, BASE, number);
  if (IS("load_program")) return load_program(device, inputs[0]);
  if (IS("enable_interrupt")) NAMED(enable_interrupt)(device, (int)number);
  else if (IS("abort")) NAMED(abort)(device);
  else if (IS("set_timeout")) device->timeout = number;
  else if (IS("set_random")) device->random = number ? random_octets : NULL;
#if DRIVER_REVISION >= 2
  else if (IS("set_mod_n_in_software")) device->mod_n_in_software = (int)number;
#endif
#if DRIVER_REVISION >= 3
  else if (IS("set_wait")) device->wait = number ? wait_for_core : NULL;
#endif
  else exit(1);
  return 0;
}

int main(void) {
  NAMED(device) devices[2], *device = &devices[0];
  for (char call[64]; scanf("%63s", call) == 1; fflush(stdout)) {
    const unsigned number = (unsigned)next_number();
    const size_t output_size = (size_t)next_number(), count = (size_t)next_number();
    buffer inputs[MOST_INPUTS] = {{NULL, 0}};
    for (size_t i = 0; i < count; i++) inputs[i] = next_buffer();
    buffer output = {malloc(output_size), output_size};
    if (output_size) memset(output.octets, UNWRITTEN, output_size);

    long result = 0;
    if (strcmp(call, "use_device") == 0) device = &devices[number % 2];
    else result = dispatch(device, call, number, inputs, &output);

    printf("\n@returned %ld ", result);
    for (size_t i = 0; i < output.size; i++) printf("%02x", output.octets[i]);
    puts("");
    for (size_t i = 0; i < count; i++) free(inputs[i].octets);
    free(output.octets);
  }
  return 0;
}
