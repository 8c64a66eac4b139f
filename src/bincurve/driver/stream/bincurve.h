// Packs jobs for the core's streams, and unpacks its answers. C99, freestanding, no heap and no state.
// It touches no hardware: carry the words by DMA, PCIe or any other way that keeps a packet's end.
//
// Numbers are big-endian octet strings, in the curve's own basis. A point is 04, x and y, as in SEC 1.
// No call branches on a secret, except to refuse one that is too wide. On an error a packet is empty.
#ifndef BINCURVE_H
#define BINCURVE_H

#include <stddef.h>
#include <stdint.h>

#include "bincurve_jobs.h"
#include "bincurve_result.h"
#include "bincurve_uses.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BINCURVE_FIELD_BYTES ((BINCURVE_M + 7) / 8)
#define BINCURVE_POINT_BYTES (1 + 2 * BINCURVE_FIELD_BYTES)
#define BINCURVE_SCALAR_BYTES ((BINCURVE_N_BITS + 7) / 8)
#define BINCURVE_MAX_JOB_WORDS (1 + 5 * ((BINCURVE_M + 31) / 32))
#define BINCURVE_MAX_ANSWER_WORDS (1 + 2 * ((BINCURVE_M + 31) / 32))

// Send `count` words, the last with TLAST.
typedef struct {
  size_t count;
  uint32_t words[BINCURVE_MAX_JOB_WORDS];
} bincurve_packet;

typedef struct {
  uint16_t tag;  // the job's own: answers may come in any order
  uint8_t job;   // a BINCURVE_JOB code
  // A point, a signature or a shared secret. Unless the job is BINCURVE_OK, the size is 0.
  size_t size;
  uint8_t output[BINCURVE_POINT_BYTES];
} bincurve_answer;

// A job that this core lacks is BINCURVE_UNSUPPORTED.

// kP, for any k below 2^m. A null `point` means G. `entropy` is BINCURVE_FIELD_BYTES of fresh, secret
// random bytes; it may be null only if the core was generated with randomize=false.
bincurve_result bincurve_pack_multiply(bincurve_packet *job, uint16_t tag, const uint8_t *k,
                                       size_t k_size, const uint8_t *point, size_t point_size,
                                       const uint8_t *entropy);

// kG, from the core's table.
bincurve_result bincurve_pack_base(bincurve_packet *job, uint16_t tag, const uint8_t *k,
                                   size_t k_size, const uint8_t *entropy);

// The core validates the key and the ranges of r and s. A digest is the bytes that the hash function
// emits. An ECDSA signature is r and then s, big-endian, of BINCURVE_SCALAR_BYTES each.
bincurve_result bincurve_pack_ecdsa_verify(bincurve_packet *job, uint16_t tag, const uint8_t *key,
                                           size_t key_size, const uint8_t *digest,
                                           size_t digest_size, const uint8_t *signature,
                                           size_t signature_size);

// A DSTU 4145 signature is r and then s, little-endian, as in certificates, of any even length.
bincurve_result bincurve_pack_dstu_verify(bincurve_packet *job, uint16_t tag, const uint8_t *key,
                                          size_t key_size, const uint8_t *digest,
                                          size_t digest_size, const uint8_t *signature,
                                          size_t signature_size);

// Jobs on a key slot. A slot that is empty, or whose key lacks the use, answers BINCURVE_REFUSED.
// `uses` is a sum of the BINCURVE_USE constants. A derived key comes from the core's secret_i, the
// curve, the uses, and a label of up to BINCURVE_MAX_LABEL_BYTES.
bincurve_result bincurve_pack_slot_import(bincurve_packet *job, uint16_t tag, unsigned slot,
                                          unsigned uses, const uint8_t *d, size_t d_size,
                                          const uint8_t *entropy);
bincurve_result bincurve_pack_slot_derive(bincurve_packet *job, uint16_t tag, unsigned slot,
                                          unsigned uses, const uint8_t *label, size_t label_size,
                                          const uint8_t *entropy);
bincurve_result bincurve_pack_slot_erase(bincurve_packet *job, uint16_t tag, unsigned slot);

// dG, or -dG if the key has BINCURVE_USE_DSTU.
bincurve_result bincurve_pack_slot_public_key(bincurve_packet *job, uint16_t tag, unsigned slot,
                                              const uint8_t *entropy);

// Each half of a signature has BINCURVE_SCALAR_BYTES, in its scheme's order.
bincurve_result bincurve_pack_slot_ecdsa_sign(bincurve_packet *job, uint16_t tag, unsigned slot,
                                              const uint8_t *digest, size_t digest_size,
                                              const uint8_t *entropy);
bincurve_result bincurve_pack_slot_dstu_sign(bincurve_packet *job, uint16_t tag, unsigned slot,
                                             const uint8_t *digest, size_t digest_size,
                                             const uint8_t *entropy);

// x of hdQ. The core validates the peer's key Q.
bincurve_result bincurve_pack_slot_ecdh(bincurve_packet *job, uint16_t tag, unsigned slot,
                                        const uint8_t *peer, size_t peer_size,
                                        const uint8_t *entropy);

// A packet holds its job's secrets. Call this once it is sent.
void bincurve_wipe_packet(bincurve_packet *job);

// Reads one whole answer, and returns the job's result. Only BINCURVE_OK means that a signature is good.
// An answer of the wrong length is a BINCURVE_FAULT.
bincurve_result bincurve_unpack(const uint32_t *words, size_t count, bincurve_answer *answer);

#ifdef __cplusplus
}
#endif
#endif
