#include "bincurve.h"

#include "bincurve_field.h"

// After the types that its tables use.
#include "bincurve_curves.h"

#define HAS(feature) ((BINCURVE_FEATURES & BINCURVE_FEATURE_##feature) != 0)

typedef struct {
  element x, y;
} affine;

#ifndef BINCURVE_BARRIER
#ifdef __GNUC__
#define BINCURVE_BARRIER() __asm__ volatile("" ::: "memory")
#else
#define BINCURVE_BARRIER() ((void)0)
#endif
#endif

#ifndef BINCURVE_CUSTOM_IO
uint32_t bincurve_read32(uintptr_t address) { return *(volatile uint32_t *)address; }
void bincurve_write32(uintptr_t address, uint32_t value) { *(volatile uint32_t *)address = value; }
#endif

static const curve_table *curve_of(const bincurve_device *device) { return &curves[device->curve]; }

static uint32_t get(const bincurve_device *device, unsigned offset) {
  BINCURVE_BARRIER();
  const uint32_t value = bincurve_read32(device->base + offset);
  BINCURVE_BARRIER();
  return value;
}

static void put(const bincurve_device *device, unsigned offset, uint32_t value) {
  BINCURVE_BARRIER();
  bincurve_write32(device->base + offset, value);
  BINCURVE_BARRIER();
}

static void put_element(const bincurve_device *device, unsigned offset, const element e) {
  for (unsigned i = 0; i < WORDS; i++) put(device, offset + 4 * i, e[i]);
}

static void put_coordinate(const bincurve_device *device, unsigned offset, const element e) {
  element at_ports;
  copy(at_ports, e);
  convert(curve_of(device), curve_of(device)->to_ports, at_ports);
  put_element(device, offset, at_ports);
  wipe(at_ports, sizeof at_ports);
}

static void get_coordinate(const bincurve_device *device, unsigned offset, element e) {
  for (unsigned i = 0; i < WORDS; i++) e[i] = get(device, offset + 4 * i);
  convert(curve_of(device), curve_of(device)->from_ports, e);
}

static int put_entropy(const bincurve_device *device) {
  uint8_t octets[BINCURVE_MAX_FIELD_BYTES];
  const size_t size = bincurve_field_bytes(device);
  element entropy;
  const int ok = device->random && device->random(device->random_context, octets, size) == 0;
  if (ok) {
    octets[0] &= (uint8_t)(0xFFu >> (8 * size - curve_of(device)->m));
    from_octets(curve_of(device), entropy, octets, size);
    put_element(device, BINCURVE_REG_ENTROPY, entropy);
  }
  wipe(octets, sizeof octets);
  wipe(entropy, sizeof entropy);
  return ok;
}

static bincurve_result start(const bincurve_device *device, const element k, const affine *p) {
  if (get(device, BINCURVE_REG_STATUS) & BINCURVE_STATUS_BUSY) return BINCURVE_BUSY;
  // Some CPUs never see a bus error, so ERROR is read as well.
  put(device, BINCURVE_REG_ERROR, 0);
  if (HAS(ENTROPY) && !put_entropy(device)) return BINCURVE_NO_ENTROPY;
  if (HAS(CURVE)) put(device, BINCURVE_REG_CURVE, device->curve);
  put_coordinate(device, BINCURVE_REG_X, p->x);
  put_coordinate(device, BINCURVE_REG_Y, p->y);
  put_element(device, BINCURVE_REG_K, k);
  if (get(device, BINCURVE_REG_ERROR)) {
    bincurve_abort(device);
    return BINCURVE_FAULT;
  }
  put(device, BINCURVE_REG_COMMAND, BINCURVE_COMMAND_MULTIPLY);
  return BINCURVE_OK;
}

static void from_jacobian(const curve_table *curve, affine *p, element z) {
  convert(curve, curve->to_software, p->x);
  convert(curve, curve->to_software, p->y);
  convert(curve, curve->to_software, z);
  invert(curve, z);
  multiply(curve, p->y, p->y, z);
  multiply(curve, z, z, z);
  multiply(curve, p->x, p->x, z);
  multiply(curve, p->y, p->y, z);
  convert(curve, curve->from_software, p->x);
  convert(curve, curve->from_software, p->y);
}

static bincurve_result finish(const bincurve_device *device, affine *p) {
  const uint32_t status = get(device, BINCURVE_REG_STATUS);
  const uint32_t code = status >> BINCURVE_STATUS_RESULT_SHIFT & 7;
  if (status & BINCURVE_STATUS_BUSY) return BINCURVE_BUSY;
  if (!(status & BINCURVE_STATUS_DONE)) return BINCURVE_BAD_ARGUMENT;
  get_coordinate(device, BINCURVE_REG_RESULT_X, p->x);
  get_coordinate(device, BINCURVE_REG_RESULT_Y, p->y);
  if (HAS(RESULT_Z)) {
    element z;
    get_coordinate(device, BINCURVE_REG_RESULT_Z, z);
    from_jacobian(curve_of(device), p, z);
    wipe(z, sizeof z);
  }
  bincurve_abort(device);
  return code > BINCURVE_FAULT ? BINCURVE_FAULT : (bincurve_result)code;
}

// p = kp.
static bincurve_result run(const bincurve_device *device, const element k, affine *p) {
  bincurve_result result = start(device, k, p);
  if (result != BINCURVE_OK) return result;
  for (uint32_t polls = 0; polls < device->timeout; polls++) {
    if ((result = finish(device, p)) != BINCURVE_BUSY) {
      if (result != BINCURVE_BAD_ARGUMENT) return result;
      // With no result and no work under way, the command was lost or the core was reset.
      bincurve_abort(device);
      return BINCURVE_FAULT;
    }
  }
  bincurve_abort(device);
  return BINCURVE_TIMEOUT;
}

// y = xz, where z^2 + z = x + a + b/x^2, and z ends in the given bit.
static int recover_y(const curve_table *curve, affine *p, uint32_t bit) {
  element x, c, z;
  copy(x, p->x);
  convert(curve, curve->to_software, x);
  copy(c, x);
  invert(curve, c);
  multiply(curve, c, c, c);
  multiply(curve, c, c, curve->b);
  add(c, curve->a);
  add(c, x);
  if (is_zero(x)) {
    copy(p->y, curve->root_b);
  } else if (solve_quadratic(curve, z, c)) {
    copy(c, z);
    convert(curve, curve->from_software, c);
    z[0] ^= (c[0] ^ bit) & 1;
    multiply(curve, p->y, x, z);
  } else {
    return 0;
  }
  convert(curve, curve->from_software, p->y);
  return 1;
}

static int decode(const bincurve_device *device, affine *p, const uint8_t *point, size_t size) {
  const curve_table *curve = curve_of(device);
  const size_t bytes = bincurve_field_bytes(device);
  if (!point || size <= bytes || !from_octets(curve, p->x, point + 1, bytes)) return 0;
  if (point[0] == 4) {
    return size == 1 + 2 * bytes && from_octets(curve, p->y, point + 1 + bytes, bytes);
  }
  return (point[0] | 1) == 3 && size == 1 + bytes && recover_y(curve, p, point[0] & 1u);
}

// Writes the point if the result is good and zeros if not, and wipes the point.
static bincurve_result encode(const bincurve_device *device, bincurve_result result, affine *p,
                              uint8_t *out_point) {
  const size_t bytes = bincurve_field_bytes(device);
  if (result != BINCURVE_OK) wipe(p, sizeof *p);
  out_point[0] = result == BINCURVE_OK ? 4 : 0;
  to_octets(out_point + 1, bytes, p->x);
  to_octets(out_point + 1 + bytes, bytes, p->y);
  wipe(p, sizeof *p);
  return result;
}

static bincurve_result read_request(const bincurve_device *device, element scalar, affine *p,
                                    const uint8_t *k, size_t k_size, const uint8_t *point,
                                    size_t point_size) {
  const curve_table *curve = curve_of(device);
  if (!k || !from_octets(curve, scalar, k, k_size)) return BINCURVE_BAD_ARGUMENT;
  if (point) return decode(device, p, point, point_size) ? BINCURVE_OK : BINCURVE_INVALID_POINT;
  copy(p->x, curve->gx);
  copy(p->y, curve->gy);
  return BINCURVE_OK;
}

static bincurve_result validate(const bincurve_device *device, const affine *q) {
  affine p;
  copy(p.x, q->x);
  copy(p.y, q->y);
  const bincurve_result result = run(device, curve_of(device)->n, &p);
  if (result == BINCURVE_OK) return BINCURVE_INVALID_POINT;
  return result == BINCURVE_INFINITY ? BINCURVE_OK : result;
}

static int is_private_key(const curve_table *curve, const element d) {
  return (!is_zero(d)) & (is_less(d, curve->n) | is_zero(curve->n));
}

// p = dG with no peer, else dQ or d(hQ): hd might not fit the port.
static bincurve_result use_private_key(const bincurve_device *device, affine *p, const uint8_t *d,
                                       size_t d_size, const uint8_t *peer, size_t peer_size,
                                       int cofactor) {
  const curve_table *curve = curve_of(device);
  element k;
  bincurve_result result = read_request(device, k, p, d, d_size, peer, peer_size);
  if (result == BINCURVE_OK && !is_private_key(curve, k)) result = BINCURVE_BAD_ARGUMENT;
  if (result == BINCURVE_OK && peer) result = validate(device, p);
  if (result == BINCURVE_OK && cofactor) result = run(device, curve->h, p);
  if (result == BINCURVE_OK) result = run(device, k, p);
  wipe(k, sizeof k);
  return result;
}

static bincurve_result agree(const bincurve_device *device, const uint8_t *d, size_t d_size,
                             const uint8_t *peer, size_t peer_size, int cofactor, uint8_t *secret) {
  affine p;
  bincurve_result result = BINCURVE_INVALID_POINT;
  if (peer) result = use_private_key(device, &p, d, d_size, peer, peer_size, cofactor);
  if (result != BINCURVE_OK) wipe(&p, sizeof p);
  to_octets(secret, bincurve_field_bytes(device), p.x);
  wipe(&p, sizeof p);
  return result;
}

bincurve_result bincurve_init(bincurve_device *device, uintptr_t base, unsigned curve) {
  wipe(device, sizeof *device);
  device->base = base;
  if (curve >= BINCURVE_CURVES) return BINCURVE_BAD_ARGUMENT;
  device->curve = curve;
  device->timeout = curves[curve].timeout;
  if (get(device, BINCURVE_REG_ID) != BINCURVE_ID ||
      get(device, BINCURVE_REG_FIELD) != ((uint32_t)BINCURVE_CURVES << 16 | BINCURVE_M) ||
      get(device, BINCURVE_REG_FEATURES) != BINCURVE_FEATURES ||
      get(device, BINCURVE_REG_CURVE_ID) != BINCURVE_CURVE_ID) {
    return BINCURVE_WRONG_DEVICE;
  }
  bincurve_abort(device);
  return BINCURVE_OK;
}

size_t bincurve_field_bytes(const bincurve_device *device) { return (curve_of(device)->m + 7) / 8; }

bincurve_result bincurve_multiply(const bincurve_device *device, const uint8_t *k, size_t k_size,
                                  const uint8_t *point, size_t point_size, uint8_t *out_point) {
  element scalar;
  affine p;
  bincurve_result result = read_request(device, scalar, &p, k, k_size, point, point_size);
  if (result == BINCURVE_OK) result = run(device, scalar, &p);
  wipe(scalar, sizeof scalar);
  return encode(device, result, &p, out_point);
}

bincurve_result bincurve_multiply_start(const bincurve_device *device, const uint8_t *k,
                                        size_t k_size, const uint8_t *point, size_t point_size) {
  element scalar;
  affine p;
  bincurve_result result = read_request(device, scalar, &p, k, k_size, point, point_size);
  if (result == BINCURVE_OK) result = start(device, scalar, &p);
  wipe(scalar, sizeof scalar);
  wipe(&p, sizeof p);
  return result;
}

bincurve_result bincurve_multiply_finish(const bincurve_device *device, uint8_t *out_point) {
  affine p;
  return encode(device, finish(device, &p), &p, out_point);
}

void bincurve_enable_interrupt(const bincurve_device *device, int enable) {
  put(device, BINCURVE_REG_IRQ_ENABLE, enable != 0);
}

void bincurve_abort(const bincurve_device *device) {
  put(device, BINCURVE_REG_COMMAND, BINCURVE_COMMAND_ABORT);
}

bincurve_result bincurve_public_key(const bincurve_device *device, const uint8_t *d, size_t d_size,
                                    uint8_t *out_point) {
  affine p;
  return encode(device, use_private_key(device, &p, d, d_size, NULL, 0, 0), &p, out_point);
}

bincurve_result bincurve_public_key_dstu(const bincurve_device *device, const uint8_t *d,
                                         size_t d_size, uint8_t *out_point) {
  affine p;
  const bincurve_result result = use_private_key(device, &p, d, d_size, NULL, 0, 0);
  if (result == BINCURVE_OK) add(p.y, p.x);
  return encode(device, result, &p, out_point);
}

bincurve_result bincurve_validate_public_key(const bincurve_device *device, const uint8_t *point,
                                             size_t point_size) {
  affine p;
  return decode(device, &p, point, point_size) ? validate(device, &p) : BINCURVE_INVALID_POINT;
}

bincurve_result bincurve_decompress(const bincurve_device *device, const uint8_t *point,
                                    size_t point_size, uint8_t *out_point) {
  affine p;
  const int ok = decode(device, &p, point, point_size) && point[0] != 4;
  return encode(device, ok ? BINCURVE_OK : BINCURVE_INVALID_POINT, &p, out_point);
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
  if (get(device, BINCURVE_REG_STATUS) & BINCURVE_STATUS_BUSY) return BINCURVE_BUSY;
  put(device, BINCURVE_REG_ERROR, 0);
  for (uint32_t i = 0; i < count; i++) put(device, BINCURVE_REG_PROGRAM, i << 16 | words[i]);
  return get(device, BINCURVE_REG_ERROR) ? BINCURVE_FAULT : BINCURVE_OK;
}
