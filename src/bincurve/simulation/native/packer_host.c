// Runs the C driver of a folder with streams, one call for each line of input:
//   CALL TAG SLOT USES INPUT_COUNT, then each input as host_input.h reads it
// The answer is the call's value, and then a packet's words in hex. The input of `unpack` is the words
// of an answer, each little-endian; it gives the tag, the job, and the output.
#include <string.h>

#include "host_input.h"

// Defines NAMED(suffix), for the driver's names.
#include "host_calls.h"

enum { MOST_INPUTS = 4, UNWRITTEN = 0xA5 };

static void unpack(buffer given) {
  const size_t count = given.size / 4;
  uint32_t *words = calloc(count, sizeof *words);
  for (size_t i = 0; i < 4 * count; i++) words[i / 4] |= (uint32_t)given.octets[i] << 8 * (i % 4);
  NAMED(answer) answer;
  memset(&answer, UNWRITTEN, sizeof answer);
  const int result = NAMED(unpack)(words, count, &answer);
  printf("\n@%d %u %u ", result, answer.tag, answer.job);
  for (size_t i = 0; i < answer.size; i++) printf("%02x", answer.output[i]);
  free(words);
}

static int dispatch(const char *call, NAMED(packet) *job, uint16_t tag, unsigned slot, unsigned uses,
                    const buffer *inputs) {
#define IS(name) (strcmp(call, name) == 0)
#define INPUT(index) inputs[index].octets, inputs[index].size
  if (IS("multiply")) return NAMED(pack_multiply)(job, tag, INPUT(0), INPUT(1), inputs[2].octets);
  if (IS("base")) return NAMED(pack_base)(job, tag, INPUT(0), inputs[1].octets);
  if (IS("ecdsa_verify")) return NAMED(pack_ecdsa_verify)(job, tag, INPUT(0), INPUT(1), INPUT(2));
  if (IS("dstu_verify")) return NAMED(pack_dstu_verify)(job, tag, INPUT(0), INPUT(1), INPUT(2));
  const uint8_t *entropy = inputs[1].octets;
  if (IS("slot_import")) return NAMED(pack_slot_import)(job, tag, slot, uses, INPUT(0), entropy);
  if (IS("slot_derive")) return NAMED(pack_slot_derive)(job, tag, slot, uses, INPUT(0), entropy);
  if (IS("slot_erase")) return NAMED(pack_slot_erase)(job, tag, slot);
  if (IS("slot_public_key")) return NAMED(pack_slot_public_key)(job, tag, slot, entropy);
  if (IS("slot_ecdsa_sign")) return NAMED(pack_slot_ecdsa_sign)(job, tag, slot, INPUT(0), entropy);
  if (IS("slot_dstu_sign")) return NAMED(pack_slot_dstu_sign)(job, tag, slot, INPUT(0), entropy);
  if (IS("slot_ecdh")) return NAMED(pack_slot_ecdh)(job, tag, slot, INPUT(0), entropy);
  exit(1);
}

static void pack(const char *call, uint16_t tag, unsigned slot, unsigned uses, const buffer *inputs) {
  NAMED(packet) job;
  memset(&job, UNWRITTEN, sizeof job);
  printf("\n@%d", dispatch(call, &job, tag, slot, uses, inputs));
  for (size_t i = 0; i < job.count; i++) printf(" %lx", (unsigned long)job.words[i]);
}

int main(void) {
  for (char call[64]; scanf("%63s", call) == 1; fflush(stdout)) {
    const uint16_t tag = (uint16_t)next_number();
    const unsigned slot = (unsigned)next_number(), uses = (unsigned)next_number();
    const size_t count = (size_t)next_number();
    buffer inputs[MOST_INPUTS] = {{NULL, 0}};
    for (size_t i = 0; i < count; i++) inputs[i] = next_buffer();
    if (IS("unpack")) unpack(inputs[0]);
    else pack(call, tag, slot, uses, inputs);
    puts("");
    for (size_t i = 0; i < count; i++) free(inputs[i].octets);
  }
  return 0;
}
