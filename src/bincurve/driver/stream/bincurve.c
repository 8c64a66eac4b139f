// Jobs and answers, to and from their packets.
#include "bincurve_words.h"

// Its parts, each after those that it uses.
#include "bincurve_numbers.h"
#include "bincurve_curve.h"

#define HAS_JOB(job) (((uint32_t)BINCURVE_JOBS >> BINCURVE_JOB_##job & 1) != 0)

enum { STATUS_BAD_SIGNATURE = 4, STATUS_REFUSED = 5 };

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

static bincurve_result add_entropy(bincurve_packet *job, const uint8_t *entropy) {
  uint32_t *number = next_number(job);
  if (entropy) from_octets(number, BINCURVE_M, entropy, BINCURVE_FIELD_BYTES, MOST_SIGNIFICANT_FIRST);
  return entropy || !BINCURVE_RANDOMIZES ? BINCURVE_OK : BINCURVE_NO_ENTROPY;
}

bincurve_result bincurve_pack_multiply(bincurve_packet *job, uint16_t tag, const uint8_t *k,
                                       size_t k_size, const uint8_t *point, size_t point_size,
                                       const uint8_t *entropy) {
  begin(job, BINCURVE_JOB_MULTIPLY, tag);
  bincurve_result result = add_scalar(job, k, k_size);
  if (result == BINCURVE_OK) {
    result = point ? add_point(job, point, point_size) : add_point(job, base_point, sizeof base_point);
  }
  return end(job, result == BINCURVE_OK ? add_entropy(job, entropy) : result);
}

bincurve_result bincurve_pack_base(bincurve_packet *job, uint16_t tag, const uint8_t *k,
                                   size_t k_size, const uint8_t *entropy) {
  begin(job, BINCURVE_JOB_BASE, tag);
  const bincurve_result result = HAS_JOB(BASE) ? add_scalar(job, k, k_size) : BINCURVE_UNSUPPORTED;
  return end(job, result == BINCURVE_OK ? add_entropy(job, entropy) : result);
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

static bincurve_result result_of(uint32_t status) {
  if (status == STATUS_BAD_SIGNATURE) return BINCURVE_BAD_SIGNATURE;
  if (status == STATUS_REFUSED) return BINCURVE_REFUSED;
  return status < BINCURVE_FAULT ? (bincurve_result)status : BINCURVE_FAULT;
}

static void read_coordinate(uint8_t *octets, const uint32_t *words) {
  element coordinate;
  copy(coordinate, words);
  convert(from_ports, coordinate);
  to_octets(octets, BINCURVE_FIELD_BYTES, coordinate, MOST_SIGNIFICANT_FIRST);
  WIPE(coordinate);
}

bincurve_result bincurve_unpack(const uint32_t *words, size_t count, bincurve_answer *answer) {
  wipe_octets((uint8_t *)answer, sizeof *answer);
  if (!words || count == 0) return BINCURVE_BAD_ARGUMENT;
  answer->tag = (uint16_t)(words[0] >> 16);
  answer->job = (uint8_t)words[0];
  const bincurve_result result = result_of(words[0] >> 8 & 0xFF);
  const int gives_point = answer->job == BINCURVE_JOB_MULTIPLY || answer->job == BINCURVE_JOB_BASE;
  const int has_point = gives_point && result == BINCURVE_OK;
  if (count != (has_point ? 1 + 2 * WORDS : 1)) return BINCURVE_FAULT;
  if (has_point) {
    answer->point[0] = 4;
    read_coordinate(answer->point + 1, words + 1);
    read_coordinate(answer->point + 1 + BINCURVE_FIELD_BYTES, words + 1 + WORDS);
  }
  return result;
}
