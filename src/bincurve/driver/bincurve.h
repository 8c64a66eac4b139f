// Driver for the core's bus wrapper. C99, freestanding, no heap.
//
// Numbers are big-endian octet strings, in the curve's own basis. A point is encoded as in SEC 1:
// 04, x and y; where one is read, 02 or 03 and x will also do. A scalar may have any length.
// No call branches on a secret, except to refuse one that is out of range, and every call wipes
// its copies of secrets. Digests and the points that a call is given count as public. On an error,
// the output is all zeros. Several devices may share a core, but only one call may run at a time.
//
// bincurve.c builds alone. Compile the other .c files too for the calls of the later parts.
#ifndef BINCURVE_H
#define BINCURVE_H

#include <stddef.h>
#include <stdint.h>

#include "bincurve_registers.h"
#include "bincurve_result.h"
#include "bincurve_uses.h"

#ifdef __cplusplus
extern "C" {
#endif

// For buffers that suit every curve of this core.
#define BINCURVE_MAX_FIELD_BYTES ((BINCURVE_M + 7) / 8)
#define BINCURVE_MAX_POINT_BYTES (1 + 2 * BINCURVE_MAX_FIELD_BYTES)
#define BINCURVE_MAX_SCALAR_BYTES (BINCURVE_M / 8 + 1)
#define BINCURVE_MAX_SIGNATURE_BYTES (2 * BINCURVE_MAX_SCALAR_BYTES)
#define BINCURVE_MAX_DER_BYTES (BINCURVE_MAX_SIGNATURE_BYTES + 12)

// bincurve_init fills it in. All but `base`, `curve` and `owner` may be changed afterwards.
typedef struct {
  uintptr_t base;
  unsigned curve;
  uint32_t timeout;  // how often a wait reads STATUS before it gives up
  // Fills the buffer with secret, uniform random bytes, and returns 0 if it could. Signing and
  // bincurve_generate_key need it. Other calls on secrets use it for their masks if it is there;
  // without it, they derive the masks from the secret and the input alone.
  int (*random)(void *context, uint8_t *buffer, size_t size);
  void *random_context;
  int mod_n_in_software;  // set it if this CPU divides mod n sooner than the core does
  uint16_t owner;         // marks this device's work in the core's OWNER register
  // If it is set, a call that waits for the core calls it between two reads of STATUS. It may sleep
  // until the core's interrupt, or yield. If it returns other than 0, the call gives BINCURVE_TIMEOUT.
  int (*wait)(void *context);
  void *wait_context;
} bincurve_device;

// The only way to the hardware. Define BINCURVE_CUSTOM_IO when compiling bincurve.c, and
// supply these two, to replace the plain volatile accesses.
uint32_t bincurve_read32(uintptr_t address);
void bincurve_write32(uintptr_t address, uint32_t value);

// Where an access can fail, as on a serial line, define BINCURVE_FALLIBLE_IO too, and supply this.
// It returns other than 0 once an access has failed, and until you clear that between two calls.
// Meanwhile no command is started, and no call takes a result. A read that fails should give 0.
int bincurve_io_failed(void);

// Checks that this core is at the address, and resets it; into `tiny` it loads the curve.
// `curve` is 0 unless the folder has several.
bincurve_result bincurve_init(bincurve_device *device, uintptr_t base, unsigned curve);

// The size of a coordinate, and of a shared secret. A point takes twice that, and one more.
size_t bincurve_field_bytes(const bincurve_device *device);

// The size of n, and of each half of a signature.
size_t bincurve_scalar_bytes(const bincurve_device *device);

// kP, for any k below 2^m and any point of the curve. A null `point` means the base point G.
// The core gets k as it is; the calls that take a private key hide its length.
bincurve_result bincurve_multiply(const bincurve_device *device, const uint8_t *k, size_t k_size,
                                  const uint8_t *point, size_t point_size, uint8_t *out_point);

// The same in two halves, for use with the interrupt. Finish does not wait: it gives
// BINCURVE_BUSY until the result is there, and then clears the interrupt and wipes the core.
// Until then, every call that needs the core gives BINCURVE_BUSY, and only the device that started
// can finish. bincurve_abort and bincurve_init drop the work, whoever started it.
bincurve_result bincurve_multiply_start(const bincurve_device *device, const uint8_t *k,
                                        size_t k_size, const uint8_t *point, size_t point_size);
bincurve_result bincurve_multiply_finish(const bincurve_device *device, uint8_t *out_point);
void bincurve_enable_interrupt(const bincurve_device *device, int enable);

// Stops any work, and wipes the operands and the result.
void bincurve_abort(const bincurve_device *device);

// A new private key, of bincurve_scalar_bytes. It refuses a source whose bytes plainly repeat.
bincurve_result bincurve_generate_key(const bincurve_device *device, uint8_t *out_d);

// dG, and DSTU 4145's -dG, for d from 1 to n - 1.
bincurve_result bincurve_public_key(const bincurve_device *device, const uint8_t *d, size_t d_size,
                                    uint8_t *out_point);
bincurve_result bincurve_public_key_dstu(const bincurve_device *device, const uint8_t *d,
                                         size_t d_size, uint8_t *out_point);

// Full validation: in range, on the curve, and in the subgroup of G. This call, key generation, ECDH
// and the protocols below need n to be an odd prime that does not divide h.
bincurve_result bincurve_validate_public_key(const bincurve_device *device, const uint8_t *point,
                                             size_t point_size);

// A compressed point, as an uncompressed one. It uses the core only if that can decompress.
bincurve_result bincurve_decompress(const bincurve_device *device, const uint8_t *point,
                                    size_t point_size, uint8_t *out_point);

// A point of the curve in its compressed form, of bincurve_field_bytes + 1. It needs no core.
bincurve_result bincurve_compress(const bincurve_device *device, const uint8_t *point,
                                  size_t point_size, uint8_t *out_compressed);

// x of dQ, and x of hdQ. Both validate the peer's key Q in full.
bincurve_result bincurve_ecdh(const bincurve_device *device, const uint8_t *d, size_t d_size,
                              const uint8_t *peer, size_t peer_size, uint8_t *out_secret);
bincurve_result bincurve_ecdh_cofactor(const bincurve_device *device, const uint8_t *d,
                                       size_t d_size, const uint8_t *peer, size_t peer_size,
                                       uint8_t *out_secret);

// Writes microcode from address 0 on. BINCURVE_BAD_ARGUMENT if the core is not loadable.
bincurve_result bincurve_load_program(const bincurve_device *device, const uint16_t *words,
                                      size_t count);

// The second part: protocols. A digest is the bytes that a hash function emits, and is not empty.
// Private keys and nonces are from 1 to n - 1, and public keys are validated in full.

// P + P2, for any two points of the curve. In bincurve_add.c.
bincurve_result bincurve_add(const bincurve_device *device, const uint8_t *point, size_t point_size,
                             const uint8_t *point2, size_t point2_size, uint8_t *out_point);

// ECDSA. A signature is r and then s, big-endian, of bincurve_scalar_bytes each. The nonce is a
// hash of the key, the digest and bytes from `random`, so a bad source does not give the key away.
// A caller's own nonce that repeats, leaks or is biased does. One that makes r or s zero is a
// BINCURVE_BAD_ARGUMENT.
bincurve_result bincurve_ecdsa_sign(const bincurve_device *device, const uint8_t *d, size_t d_size,
                                    const uint8_t *digest, size_t digest_size,
                                    uint8_t *out_signature);
bincurve_result bincurve_ecdsa_sign_with_nonce(const bincurve_device *device, const uint8_t *d,
                                               size_t d_size, const uint8_t *digest,
                                               size_t digest_size, const uint8_t *nonce,
                                               size_t nonce_size, uint8_t *out_signature);
// Only BINCURVE_OK means that the signature is good.
bincurve_result bincurve_ecdsa_verify(const bincurve_device *device, const uint8_t *key,
                                      size_t key_size, const uint8_t *digest, size_t digest_size,
                                      const uint8_t *signature, size_t signature_size);

// To and from the DER of OpenSSL and X.509. `out_der` takes up to 12 bytes more than the signature;
// on an error, *out_size is 0.
bincurve_result bincurve_ecdsa_to_der(const bincurve_device *device, const uint8_t *signature,
                                      size_t signature_size, uint8_t *out_der, size_t *out_size);
bincurve_result bincurve_ecdsa_from_der(const bincurve_device *device, const uint8_t *der,
                                        size_t der_size, uint8_t *out_signature);

// DSTU 4145, likewise. A signature is r and then s, little-endian, as in certificates; one of any
// even length is read. The private key and the nonce are big-endian, and the key is -dG.
bincurve_result bincurve_dstu_sign(const bincurve_device *device, const uint8_t *d, size_t d_size,
                                   const uint8_t *digest, size_t digest_size,
                                   uint8_t *out_signature);
bincurve_result bincurve_dstu_sign_with_nonce(const bincurve_device *device, const uint8_t *d,
                                              size_t d_size, const uint8_t *digest,
                                              size_t digest_size, const uint8_t *nonce,
                                              size_t nonce_size, uint8_t *out_signature);
bincurve_result bincurve_dstu_verify(const bincurve_device *device, const uint8_t *key,
                                     size_t key_size, const uint8_t *digest, size_t digest_size,
                                     const uint8_t *signature, size_t signature_size);

// To and from DSTU 4145's compressed point: bincurve_field_bytes, little-endian. m must be odd.
bincurve_result bincurve_dstu_compress(const bincurve_device *device, const uint8_t *point,
                                       size_t point_size, uint8_t *out_compressed);
bincurve_result bincurve_dstu_decompress(const bincurve_device *device, const uint8_t *compressed,
                                         size_t size, uint8_t *out_point);

// ECMQV's secret, of bincurve_field_bytes. `ephemeral` is the public key of `ephemeral_d`.
bincurve_result bincurve_mqv(const bincurve_device *device, const uint8_t *d, size_t d_size,
                             const uint8_t *ephemeral_d, size_t ephemeral_d_size,
                             const uint8_t *ephemeral, size_t ephemeral_size, const uint8_t *peer,
                             size_t peer_size, const uint8_t *peer_ephemeral,
                             size_t peer_ephemeral_size, uint8_t *out_secret);

// ECQV: the public key, from a certificate's digest, its point and the issuer's key; and the
// private key, of bincurve_scalar_bytes, from those and the owner's k and the issuer's r. A private
// key that does not belong to the certificate's public key is a BINCURVE_BAD_ARGUMENT.
bincurve_result bincurve_ecqv_public_key(const bincurve_device *device, const uint8_t *digest,
                                         size_t digest_size, const uint8_t *point, size_t point_size,
                                         const uint8_t *issuer, size_t issuer_size,
                                         uint8_t *out_point);
bincurve_result bincurve_ecqv_private_key(const bincurve_device *device, const uint8_t *digest,
                                          size_t digest_size, const uint8_t *k, size_t k_size,
                                          const uint8_t *r, size_t r_size, const uint8_t *point,
                                          size_t point_size, const uint8_t *issuer,
                                          size_t issuer_size, uint8_t *out_d);

// The third part, in bincurve_slots.c: keys that stay inside a core with key slots. On any other
// core these calls give BINCURVE_UNSUPPORTED. A slot that is empty, or whose key lacks the use or is
// of another curve, gives BINCURVE_REFUSED. A reset empties the slots; an abort and init do not.

// These replace the slot's key. `uses` is a sum of the BINCURVE_USE constants. A derived key comes
// from the core's secret_i, the curve, the uses, and a label of up to BINCURVE_MAX_LABEL_BYTES.
bincurve_result bincurve_slot_import(const bincurve_device *device, unsigned slot, unsigned uses,
                                     const uint8_t *d, size_t d_size);
bincurve_result bincurve_slot_derive(const bincurve_device *device, unsigned slot, unsigned uses,
                                     const uint8_t *label, size_t label_size);
bincurve_result bincurve_slot_erase(const bincurve_device *device, unsigned slot);

// dG, or -dG if the key has BINCURVE_USE_DSTU.
bincurve_result bincurve_slot_public_key(const bincurve_device *device, unsigned slot,
                                         uint8_t *out_point);

// As bincurve_ecdsa_sign, bincurve_dstu_sign and bincurve_ecdh_cofactor.
bincurve_result bincurve_slot_ecdsa_sign(const bincurve_device *device, unsigned slot,
                                         const uint8_t *digest, size_t digest_size,
                                         uint8_t *out_signature);
bincurve_result bincurve_slot_dstu_sign(const bincurve_device *device, unsigned slot,
                                        const uint8_t *digest, size_t digest_size,
                                        uint8_t *out_signature);
bincurve_result bincurve_slot_ecdh(const bincurve_device *device, unsigned slot, const uint8_t *peer,
                                   size_t peer_size, uint8_t *out_secret);

#ifdef __cplusplus
}
#endif
#endif
