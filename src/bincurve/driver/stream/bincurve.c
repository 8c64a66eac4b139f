// Jobs and answers, to and from their packets.
#include "bincurve_words.h"
#include "bincurve_xof.h"

// Its parts, each after those that it uses.
#include "bincurve_numbers.h"
#include "bincurve_ascon.h"
#include "bincurve_curve.h"

#define HAS_JOB(job) (((uint32_t)BINCURVE_JOBS >> BINCURVE_JOB_##job & 1) != 0)

enum { STATUS_OF_A_FORGERY = 4, STATUS_OF_A_REFUSAL = 5 };

// `matrix` is null where the core's ports use the curve's own basis.
static void convert(const element *matrix, uint32_t *e) {
  element sum;
  if (!matrix) return;
  WIPE(sum);
  for (unsigned bit = 0; bit < BINCURVE_M; bit++) xor_masked(sum, matrix[bit], mask_of(bit_of(e, bit)));
  copy(e, sum);
  WIPE(sum);
}

void bincurve_wipe_packet(bincurve_packet *job) {
  WIPE(job->words);
  job->count = 0;
}

static void begin(bincurve_packet *job, uint32_t code, uint16_t tag) {
  bincurve_wipe_packet(job);
  job->words[job->count++] = (uint32_t)tag << 16 | code;
}

static bincurve_result end(bincurve_packet *job, bincurve_result result) {
  if (result != BINCURVE_OK) bincurve_wipe_packet(job);
  return result;
}

// The place of the job's next number.
static uint32_t *next_number(bincurve_packet *job) {
  job->count += WORDS;
  return job->words + job->count - WORDS;
}

// Returns whether it has at most m bits.
static uint32_t add_number(bincurve_packet *job, const uint8_t *octets, size_t size,
                           byte_order order) {
  return reveal(from_octets(next_number(job), BINCURVE_M, octets, size, order));
}

static bincurve_result add_scalar(bincurve_packet *job, const uint8_t *k, size_t k_size) {
  return k && add_number(job, k, k_size, MOST_SIGNIFICANT_FIRST) ? BINCURVE_OK : BINCURVE_BAD_ARGUMENT;
}

static bincurve_result add_point(bincurve_packet *job, const uint8_t *point, size_t size) {
  if (!point || size != BINCURVE_POINT_BYTES || point[0] != 4) return BINCURVE_INVALID_POINT;
  for (const uint8_t *octets = point + 1; octets < point + size; octets += BINCURVE_FIELD_BYTES) {
    if (!add_number(job, octets, BINCURVE_FIELD_BYTES, MOST_SIGNIFICANT_FIRST)) {
      return BINCURVE_INVALID_POINT;
    }
    convert(to_ports, job->words + job->count - WORDS);
  }
  return BINCURVE_OK;
}

static bincurve_result end_with_entropy(bincurve_packet *job, bincurve_result result,
                                        const uint8_t *entropy) {
  if (result != BINCURVE_OK) return end(job, result);
  uint32_t *number = next_number(job);
  if (entropy) from_octets(number, BINCURVE_M, entropy, BINCURVE_FIELD_BYTES, MOST_SIGNIFICANT_FIRST);
  return end(job, entropy || !BINCURVE_RANDOMIZES ? BINCURVE_OK : BINCURVE_NO_ENTROPY);
}

bincurve_result bincurve_pack_multiply(bincurve_packet *job, uint16_t tag, const uint8_t *k,
                                       size_t k_size, const uint8_t *point, size_t point_size,
                                       const uint8_t *entropy) {
  begin(job, BINCURVE_JOB_MULTIPLY, tag);
  bincurve_result result = add_scalar(job, k, k_size);
  if (result == BINCURVE_OK) {
    result = point ? add_point(job, point, point_size) : add_point(job, base_point, sizeof base_point);
  }
  return end_with_entropy(job, result, entropy);
}

bincurve_result bincurve_pack_base(bincurve_packet *job, uint16_t tag, const uint8_t *k,
                                   size_t k_size, const uint8_t *entropy) {
  begin(job, BINCURVE_JOB_BASE, tag);
  const bincurve_result result = HAS_JOB(BASE) ? add_scalar(job, k, k_size) : BINCURVE_UNSUPPORTED;
  return end_with_entropy(job, result, entropy);
}

// What follows the digest in both verifications.
static bincurve_result add_signature_and_key(bincurve_packet *job, const uint8_t *signature,
                                             size_t size, byte_order order, const uint8_t *key,
                                             size_t key_size) {
  const int fits = signature && size % 2 == 0 && add_number(job, signature, size / 2, order) &&
                   add_number(job, signature + size / 2, size / 2, order);
  return fits ? add_point(job, key, key_size) : BINCURVE_BAD_SIGNATURE;
}

bincurve_result bincurve_pack_ecdsa_verify(bincurve_packet *job, uint16_t tag, const uint8_t *key,
                                           size_t key_size, const uint8_t *digest,
                                           size_t digest_size, const uint8_t *signature,
                                           size_t signature_size) {
  begin(job, BINCURVE_JOB_ECDSA_VERIFY, tag);
  if (!HAS_JOB(ECDSA_VERIFY)) return end(job, BINCURVE_UNSUPPORTED);
  if (!digest || digest_size == 0) return end(job, BINCURVE_BAD_ARGUMENT);
  if (signature_size != 2 * BINCURVE_SCALAR_BYTES) return end(job, BINCURVE_BAD_SIGNATURE);
  leftmost_bits(next_number(job), BINCURVE_N_BITS, digest, digest_size);
  return end(job, add_signature_and_key(job, signature, signature_size, MOST_SIGNIFICANT_FIRST, key,
                                        key_size));
}

bincurve_result bincurve_pack_dstu_verify(bincurve_packet *job, uint16_t tag, const uint8_t *key,
                                          size_t key_size, const uint8_t *digest,
                                          size_t digest_size, const uint8_t *signature,
                                          size_t signature_size) {
  begin(job, BINCURVE_JOB_DSTU_VERIFY, tag);
  if (!HAS_JOB(DSTU_VERIFY)) return end(job, BINCURVE_UNSUPPORTED);
  if (!digest || digest_size == 0) return end(job, BINCURVE_BAD_ARGUMENT);
  add_number(job, digest, digest_size, LEAST_SIGNIFICANT_FIRST);  // its lowest m bits
  return end(job, add_signature_and_key(job, signature, signature_size, LEAST_SIGNIFICANT_FIRST, key,
                                        key_size));
}

static bincurve_result begin_on_slot(bincurve_packet *job, uint32_t code, uint16_t tag,
                                     unsigned slot) {
  const unsigned slots = BINCURVE_KEY_SLOTS;
  begin(job, code, tag);
  if (!((uint32_t)BINCURVE_JOBS >> code & 1)) return BINCURVE_UNSUPPORTED;
  job->words[0] |= (uint32_t)slot << 8;
  return slot < slots ? BINCURVE_OK : BINCURVE_BAD_ARGUMENT;
}

static bincurve_result begin_new_key(bincurve_packet *job, uint32_t code, uint16_t tag,
                                     unsigned slot, unsigned uses) {
  const bincurve_result result = begin_on_slot(job, code, tag, slot);
  *next_number(job) = uses;
  const int is_sum_of_uses = uses != 0 && uses <= BINCURVE_EVERY_USE;
  return result == BINCURVE_OK && !is_sum_of_uses ? BINCURVE_BAD_ARGUMENT : result;
}

bincurve_result bincurve_pack_slot_import(bincurve_packet *job, uint16_t tag, unsigned slot,
                                          unsigned uses, const uint8_t *d, size_t d_size,
                                          const uint8_t *entropy) {
  bincurve_result result = begin_new_key(job, BINCURVE_JOB_IMPORT, tag, slot, uses);
  if (result == BINCURVE_OK) result = add_scalar(job, d, d_size);
  return end_with_entropy(job, result, entropy);
}

bincurve_result bincurve_pack_slot_derive(bincurve_packet *job, uint16_t tag, unsigned slot,
                                          unsigned uses, const uint8_t *label, size_t label_size,
                                          const uint8_t *entropy) {
  bincurve_result result = begin_new_key(job, BINCURVE_JOB_DERIVE, tag, slot, uses);
  if (result == BINCURVE_OK &&
      !digest_label(next_number(job), BINCURVE_M, fingerprint, label, label_size)) {
    result = BINCURVE_BAD_ARGUMENT;
  }
  return end_with_entropy(job, result, entropy);
}

bincurve_result bincurve_pack_slot_erase(bincurve_packet *job, uint16_t tag, unsigned slot) {
  return end(job, begin_on_slot(job, BINCURVE_JOB_ERASE, tag, slot));
}

bincurve_result bincurve_pack_slot_public_key(bincurve_packet *job, uint16_t tag, unsigned slot,
                                              const uint8_t *entropy) {
  return end_with_entropy(job, begin_on_slot(job, BINCURVE_JOB_PUBLIC_KEY, tag, slot), entropy);
}

bincurve_result bincurve_pack_slot_ecdsa_sign(bincurve_packet *job, uint16_t tag, unsigned slot,
                                              const uint8_t *digest, size_t digest_size,
                                              const uint8_t *entropy) {
  const bincurve_result result = begin_on_slot(job, BINCURVE_JOB_ECDSA_SIGN, tag, slot);
  if (!digest || digest_size == 0) return end(job, BINCURVE_BAD_ARGUMENT);
  leftmost_bits(next_number(job), BINCURVE_N_BITS, digest, digest_size);
  return end_with_entropy(job, result, entropy);
}

bincurve_result bincurve_pack_slot_dstu_sign(bincurve_packet *job, uint16_t tag, unsigned slot,
                                             const uint8_t *digest, size_t digest_size,
                                             const uint8_t *entropy) {
  const bincurve_result result = begin_on_slot(job, BINCURVE_JOB_DSTU_SIGN, tag, slot);
  if (!digest || digest_size == 0) return end(job, BINCURVE_BAD_ARGUMENT);
  add_number(job, digest, digest_size, LEAST_SIGNIFICANT_FIRST);  // its lowest m bits
  return end_with_entropy(job, result, entropy);
}

bincurve_result bincurve_pack_slot_ecdh(bincurve_packet *job, uint16_t tag, unsigned slot,
                                        const uint8_t *peer, size_t peer_size,
                                        const uint8_t *entropy) {
  bincurve_result result = begin_on_slot(job, BINCURVE_JOB_ECDH, tag, slot);
  if (result == BINCURVE_OK) result = add_point(job, peer, peer_size);
  return end_with_entropy(job, result, entropy);
}

static bincurve_result result_of(uint8_t job, uint32_t status) {
  if (job == BINCURVE_JOB_IMPORT && status == BINCURVE_INVALID_POINT) return BINCURVE_BAD_ARGUMENT;
  // Only on a toy curve is a share of a key's scalar ever zero.
  if (job >= BINCURVE_JOB_ECDSA_SIGN && status == BINCURVE_INFINITY) return BINCURVE_FAULT;
  if (status == STATUS_OF_A_FORGERY) return BINCURVE_BAD_SIGNATURE;
  if (status == STATUS_OF_A_REFUSAL) return BINCURVE_REFUSED;
  return status < BINCURVE_FAULT ? (bincurve_result)status : BINCURVE_FAULT;
}

static void read_coordinate(uint8_t *octets, const uint32_t *words) {
  element coordinate;
  copy(coordinate, words);
  convert(from_ports, coordinate);
  to_octets(octets, BINCURVE_FIELD_BYTES, coordinate, MOST_SIGNIFICANT_FIRST);
  WIPE(coordinate);
}

static size_t numbers_of(uint8_t job) {
  switch (job) {
    case BINCURVE_JOB_MULTIPLY:
    case BINCURVE_JOB_BASE:
    case BINCURVE_JOB_PUBLIC_KEY:
    case BINCURVE_JOB_ECDSA_SIGN:
    case BINCURVE_JOB_DSTU_SIGN: return 2;
    case BINCURVE_JOB_ECDH: return 1;
    default: return 0;
  }
}

// Returns the output's size.
static size_t read_output(uint8_t job, const uint32_t *numbers, uint8_t *output) {
  if (job == BINCURVE_JOB_ECDH) {
    read_coordinate(output, numbers);
    return BINCURVE_FIELD_BYTES;
  }
  // Only a curve whose n fits the field has key slots.
  if (BINCURVE_KEY_SLOTS && (job == BINCURVE_JOB_ECDSA_SIGN || job == BINCURVE_JOB_DSTU_SIGN)) {
    const byte_order order =
        job == BINCURVE_JOB_ECDSA_SIGN ? MOST_SIGNIFICANT_FIRST : LEAST_SIGNIFICANT_FIRST;
    to_octets(output, BINCURVE_SCALAR_BYTES, numbers, order);
    to_octets(output + BINCURVE_SCALAR_BYTES, BINCURVE_SCALAR_BYTES, numbers + WORDS, order);
    return 2 * BINCURVE_SCALAR_BYTES;
  }
  output[0] = 4;
  read_coordinate(output + 1, numbers);
  read_coordinate(output + 1 + BINCURVE_FIELD_BYTES, numbers + WORDS);
  return BINCURVE_POINT_BYTES;
}

bincurve_result bincurve_unpack(const uint32_t *words, size_t count, bincurve_answer *answer) {
  wipe_octets((uint8_t *)answer, sizeof *answer);
  if (!words || count == 0) return BINCURVE_BAD_ARGUMENT;
  answer->tag = (uint16_t)(words[0] >> 16);
  answer->job = (uint8_t)words[0];
  const bincurve_result result = result_of(answer->job, words[0] >> 8 & 0xFF);
  const size_t numbers = result == BINCURVE_OK ? numbers_of(answer->job) : 0;
  if (count != 1 + numbers * WORDS) return BINCURVE_FAULT;
  if (numbers) answer->size = read_output(answer->job, words + 1, answer->output);
  return result;
}
