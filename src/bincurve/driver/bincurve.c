// Point multiplication, keys and ECDH. This file builds alone; the other .c files need it.
#include "bincurve_private.h"

// Its parts, each after those that it uses.
#include "bincurve_curves.h"
#include "bincurve_numbers.h"
#include "bincurve_field.h"
#include "bincurve_ascon.h"
#include "bincurve_random.h"
#include "bincurve_device.h"
#include "bincurve_points.h"

static void wipe_frames(void) {
  uint32_t frames[12 * (WORDS + 10)];
  WIPE(frames);
}

// Through a pointer, so that it is never inlined, and its frame lies where the others did.
void (*const volatile wipe_stack)(void) = wipe_frames;

static int is_this_core(const bincurve_device *device) {
  const uint32_t built_in_curves = HAS(CONSTANTS) ? 0 : BINCURVE_CURVES;
  const uint32_t field = (uint32_t)BINCURVE_KEY_SLOTS << 24 | built_in_curves << 16 | BINCURVE_M;
  if (get(device, BINCURVE_REG_ID) != BINCURVE_ID ||
      get(device, BINCURVE_REG_FIELD) != field ||
      get(device, BINCURVE_REG_FEATURES) != BINCURVE_FEATURES ||
      get(device, BINCURVE_REG_CURVE_ID) != BINCURVE_CURVE_ID) {
    return 0;
  }
  // A core with `multiply` alone has no such register.
  if (BINCURVE_OPERATIONS != 1 && BINCURVE_OPERATIONS & ~get(device, BINCURVE_REG_OPERATIONS)) {
    return 0;
  }
  // RTL that was generated before there was an OWNER refuses to read it.
  put(device, BINCURVE_REG_ERROR, 0);
  get(device, BINCURVE_REG_OWNER);
  return get(device, BINCURVE_REG_ERROR) == 0;
}

// From the device's address, so that devices that share a core differ. It is never zero.
static uint16_t owner_for(const bincurve_device *device) {
  uint16_t folded = 0;
  for (uintptr_t rest = (uintptr_t)device / 4; rest; rest >>= 15) folded ^= (uint16_t)rest;
  return (uint16_t)(folded | 0x8000u);
}

bincurve_result bincurve_init(bincurve_device *device, uintptr_t base, unsigned curve) {
  wipe_octets((uint8_t *)device, sizeof *device);
  device->base = base;
  if (curve >= BINCURVE_CURVES) return BINCURVE_BAD_ARGUMENT;
  device->curve = curve;
  device->timeout = curves[curve].timeout;
  device->owner = owner_for(device);
  if (!is_this_core(device)) return BINCURVE_WRONG_DEVICE;
  bincurve_abort(device);
  if (HAS(CONSTANTS)) put_constants(device);
  return link_failed() ? BINCURVE_FAULT : BINCURVE_OK;
}

size_t bincurve_field_bytes(const bincurve_device *device) { return (curve_of(device)->m + 7) / 8; }

size_t bincurve_scalar_bytes(const bincurve_device *device) {
  return (curve_of(device)->n_bits + 7) / 8;
}

// What a request for kP points to.
typedef struct {
  element k, mask;
  affine p;
} operands;

static bincurve_result read_request(const bincurve_device *device, request *asked, operands *given,
                                    octet_string k, octet_string point) {
  const curve_table *curve = curve_of(device);
  const affine *p = point.octets ? &given->p : NULL;
  if (!k.octets) return BINCURVE_BAD_ARGUMENT;
  if (!reveal(from_octets(given->k, curve->m, k.octets, k.size, MOST_SIGNIFICANT_FIRST))) {
    return BINCURVE_BAD_ARGUMENT;
  }
  if (p) TRY(decode(device, &given->p, point.octets, point.size));
  set_multiplication(curve, asked, given->k, p, SECRET);
  if (!HAS(ENTROPY)) return BINCURVE_OK;
  xof draws;
  const bincurve_result result = begin_masks(device, &draws, given->k, p);
  draw_bits(curve, &draws, given->mask, curve->m);
  asked->entropy = given->mask;
  WIPE(draws);
  return result;
}

bincurve_result bincurve_multiply(const bincurve_device *device, const uint8_t *k, size_t k_size,
                                  const uint8_t *point, size_t point_size, uint8_t *out_point) {
  const octet_string k_octets = {k, k_size}, point_octets = {point, point_size};
  operands given;
  request asked;
  affine product;
  bincurve_result result = read_request(device, &asked, &given, k_octets, point_octets);
  if (result == BINCURVE_OK) result = run(device, &asked, product.x, product.y);
  WIPE(given);
  wipe_stack();
  return encode(device, result, &product, out_point);
}

bincurve_result bincurve_multiply_start(const bincurve_device *device, const uint8_t *k,
                                        size_t k_size, const uint8_t *point, size_t point_size) {
  const octet_string k_octets = {k, k_size}, point_octets = {point, point_size};
  operands given;
  request asked;
  bincurve_result result = read_request(device, &asked, &given, k_octets, point_octets);
  if (result == BINCURVE_OK) result = start(device, &asked, 1);
  WIPE(given);
  wipe_stack();
  return result;
}

static bincurve_result collect(const bincurve_device *device, affine *p) {
  if (!is_owner(device)) return BINCURVE_BAD_ARGUMENT;
  const uint32_t status = get(device, BINCURVE_REG_STATUS);
  if (status & BINCURVE_STATUS_DONE) return finish(device, status, p->x, p->y);
  if (status & BINCURVE_STATUS_BUSY && is_owner(device)) return BINCURVE_BUSY;
  // The command was lost, or a reset has just come.
  bincurve_abort(device);
  return BINCURVE_FAULT;
}

bincurve_result bincurve_multiply_finish(const bincurve_device *device, uint8_t *out_point) {
  affine p;
  return encode(device, collect(device, &p), &p, out_point);
}

void bincurve_enable_interrupt(const bincurve_device *device, int enable) {
  put(device, BINCURVE_REG_IRQ_ENABLE, enable != 0);
}

void bincurve_abort(const bincurve_device *device) {
  put(device, BINCURVE_REG_COMMAND, BINCURVE_COMMAND_ABORT);
  if (HAS(CONSTANTS)) await_wipe(device);
}

bincurve_result bincurve_generate_key(const bincurve_device *device, uint8_t *out_d) {
  element d;
  const bincurve_result result =
      curve_of(device)->suits_protocols ? draw_key(device, d) : BINCURVE_UNSUPPORTED;
  if (result != BINCURVE_OK) WIPE(d);
  to_octets(out_d, bincurve_scalar_bytes(device), d, MOST_SIGNIFICANT_FIRST);
  WIPE(d);
  wipe_stack();
  return result;
}

static bincurve_result public_point(const bincurve_device *device, affine *p, const uint8_t *d,
                                    size_t d_size) {
  element k;
  bincurve_result result = read_private(device, k, d, d_size);
  if (result == BINCURVE_OK) result = multiply_secret(device, k, NULL, p);
  WIPE(k);
  wipe_stack();
  return result;
}

bincurve_result bincurve_public_key(const bincurve_device *device, const uint8_t *d, size_t d_size,
                                    uint8_t *out_point) {
  affine p;
  return encode(device, public_point(device, &p, d, d_size), &p, out_point);
}

bincurve_result bincurve_public_key_dstu(const bincurve_device *device, const uint8_t *d,
                                         size_t d_size, uint8_t *out_point) {
  affine p;
  const bincurve_result result = public_point(device, &p, d, d_size);
  if (result == BINCURVE_OK) xor_into(p.y, p.x);
  return encode(device, result, &p, out_point);
}

bincurve_result bincurve_validate_public_key(const bincurve_device *device, const uint8_t *point,
                                             size_t point_size) {
  affine p;
  return decode_key(device, &p, point, point_size);
}

bincurve_result bincurve_decompress(const bincurve_device *device, const uint8_t *point,
                                    size_t point_size, uint8_t *out_point) {
  affine p;
  bincurve_result result = decode(device, &p, point, point_size);
  if (result == BINCURVE_OK && point[0] == 4) result = BINCURVE_INVALID_POINT;
  return encode(device, result, &p, out_point);
}

bincurve_result bincurve_compress(const bincurve_device *device, const uint8_t *point,
                                  size_t point_size, uint8_t *out_compressed) {
  const size_t bytes = bincurve_field_bytes(device);
  affine p;
  element slope;
  bincurve_result result = decode(device, &p, point, point_size);
  if (result == BINCURVE_OK && !is_on_curve(curve_of(device), &p)) result = BINCURVE_INVALID_POINT;
  if (result != BINCURVE_OK) WIPE(p);
  slope_of(curve_of(device), slope, &p);
  out_compressed[0] = result == BINCURVE_OK ? (uint8_t)(2 + (slope[0] & 1)) : 0;
  to_octets(out_compressed + 1, bytes, p.x, MOST_SIGNIFICANT_FIRST);
  return result;
}

// Q is in the subgroup once it is validated, so the cofactor can go into the scalar, mod n.
static bincurve_result agree(const bincurve_device *device, const uint8_t *d, size_t d_size,
                             const uint8_t *peer, size_t peer_size, int cofactor, uint8_t *secret) {
  element k;
  affine p;
  bincurve_result result = peer ? read_private(device, k, d, d_size) : BINCURVE_INVALID_POINT;
  if (result == BINCURVE_OK) result = decode_key(device, &p, peer, peer_size);
  if (result == BINCURVE_OK && cofactor) times_cofactor(curve_of(device), k);
  if (result == BINCURVE_OK) result = multiply_secret(device, k, &p, &p);
  if (result != BINCURVE_OK) WIPE(p);
  to_octets(secret, bincurve_field_bytes(device), p.x, MOST_SIGNIFICANT_FIRST);
  WIPE(k);
  WIPE(p);
  wipe_stack();
  return result;
}

bincurve_result bincurve_ecdh(const bincurve_device *device, const uint8_t *d, size_t d_size,
                              const uint8_t *peer, size_t peer_size, uint8_t *out_secret) {
  return agree(device, d, d_size, peer, peer_size, 0, out_secret);
}

bincurve_result bincurve_ecdh_cofactor(const bincurve_device *device, const uint8_t *d,
                                       size_t d_size, const uint8_t *peer, size_t peer_size,
                                       uint8_t *out_secret) {
  return agree(device, d, d_size, peer, peer_size, 1, out_secret);
}

bincurve_result bincurve_load_program(const bincurve_device *device, const uint16_t *words,
                                      size_t count) {
  if (!HAS(PROGRAM) || count > BINCURVE_PROGRAM_WORDS) return BINCURVE_BAD_ARGUMENT;
  if (is_taken(device)) return BINCURVE_BUSY;
  put(device, BINCURVE_REG_ERROR, 0);
  for (uint32_t i = 0; i < count; i++) put(device, BINCURVE_REG_PROGRAM, i << 16 | words[i]);
  return get(device, BINCURVE_REG_ERROR) ? BINCURVE_FAULT : BINCURVE_OK;
}
