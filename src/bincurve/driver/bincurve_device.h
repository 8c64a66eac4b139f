// A part of bincurve.c: one command on the core, from its operands to its result.

#ifndef BINCURVE_BARRIER
#ifdef __GNUC__
#define BINCURVE_BARRIER() __asm__ volatile("" ::: "memory")
#else
#define BINCURVE_BARRIER() ((void)0)
#endif
#endif

enum { STATUS_OF_A_FORGERY = 4, STATUS_OF_A_REFUSAL = 5 };

#ifndef BINCURVE_CUSTOM_IO
uint32_t bincurve_read32(uintptr_t address) { return *(volatile uint32_t *)address; }
void bincurve_write32(uintptr_t address, uint32_t value) { *(volatile uint32_t *)address = value; }
#endif

static int link_failed(void) {
#ifdef BINCURVE_FALLIBLE_IO
  return bincurve_io_failed();
#else
  return 0;
#endif
}

static uint32_t read_at(uintptr_t address) {
  BINCURVE_BARRIER();
  const uint32_t value = bincurve_read32(address);
  BINCURVE_BARRIER();
  return value;
}

static void write_at(uintptr_t address, uint32_t value) {
  BINCURVE_BARRIER();
  bincurve_write32(address, value);
  BINCURVE_BARRIER();
}

static uint32_t get(const bincurve_device *device, unsigned offset) {
  return read_at(device->base + offset);
}

static void put(const bincurve_device *device, unsigned offset, uint32_t value) {
  write_at(device->base + offset, value);
}

// `matrix` converts it first, unless it is null.
static void put_element(const bincurve_device *device, unsigned offset, const uint32_t *e,
                        const element *matrix) {
  const uintptr_t window = device->base + offset;
  if (!e) return;
  if (matrix) {
    element at_ports;
    copy(at_ports, e);
    convert(curve_of(device), matrix, at_ports);
    FOR_EACH_WORD(i) write_at(window + 4 * i, at_ports[i]);
    WIPE(at_ports);
  } else {
    UNROLLED FOR_EACH_WORD(i) write_at(window + 4 * i, e[i]);
  }
}

// Each word is read twice, since nothing checks the registers on its way. Returns the bits that differ.
static uint32_t get_element(const bincurve_device *device, unsigned offset, element e,
                            const element *matrix) {
  const uintptr_t window = device->base + offset;
  uint32_t differences = 0;
  UNROLLED FOR_EACH_WORD(i) {
    e[i] = read_at(window + 4 * i);
    differences |= e[i] ^ read_at(window + 4 * i);
  }
  if (matrix) convert(curve_of(device), matrix, e);
  return differences;
}

// Returns the next window's words.
static const uint32_t *put_constant(const bincurve_device *device, unsigned window,
                                    const uint32_t *words) {
  for (unsigned i = 0; i != BINCURVE_CONSTANT_WORDS; i++) put(device, window + 4 * i, *words++);
  return words;
}

// Before each command too: a reset, or a device for another curve, may have come in between.
static void put_constants(const bincurve_device *device) {
  const uint32_t *next = curve_of(device)->constants;
  for (unsigned window = BINCURVE_REG_CONSTANTS; window < 0x1000; window += 0x80) {
    next = put_constant(device, window, next);
  }
  if (!HAS(GROUP)) return;
  next = put_constant(device, BINCURVE_REG_BASE_X, next);
  next = put_constant(device, BINCURVE_REG_BASE_Y, next);
  put_constant(device, BINCURVE_REG_COFACTOR, next);
}

// Every command begins by writing OWNER, which a reset or an abort clears. So as long as this holds,
// no operand was lost, in the core or on its way, and the result is that of this device's command.
static int is_owner(const bincurve_device *device) {
  return get(device, BINCURVE_REG_OWNER) == device->owner && !link_failed();
}

// A core with its operands in RAM is busy for a while after a reset or an abort, as it wipes them.
// This waits that long, and returns whether the core is then idle.
static int await_wipe(const bincurve_device *device) {
  for (uint32_t polls = BINCURVE_WIPE_CYCLES + 1; polls; polls--) {
    if (!(get(device, BINCURVE_REG_STATUS) & BINCURVE_STATUS_BUSY)) return 1;
  }
  return 0;
}

// Whether the core is at work, or holds a result that some device has yet to collect.
static int is_taken(const bincurve_device *device) {
  if (get(device, BINCURVE_REG_OWNER)) return get(device, BINCURVE_REG_STATUS) != 0;
  return !await_wipe(device);
}

static bincurve_result start(const bincurve_device *device, const request *asked, int on_points) {
  const element *matrix = on_points ? curve_of(device)->to_ports : NULL;
  const int is_on_a_slot = HAS(KEYS) && asked->command >= BINCURVE_COMMAND_ECDSA_SIGN;
  if (is_taken(device)) return BINCURVE_BUSY;
  // Some CPUs never see a bus error, so ERROR is read as well.
  put(device, BINCURVE_REG_ERROR, 0);
  put(device, BINCURVE_REG_OWNER, device->owner);
  if (is_on_a_slot) put(device, BINCURVE_REG_KEY, asked->key);
  else if (HAS(CONSTANTS)) put_constants(device);
  if (HAS(CURVE)) put(device, BINCURVE_REG_CURVE, device->curve);
  if (HAS(ENTROPY)) put_element(device, BINCURVE_REG_ENTROPY, asked->entropy, NULL);
  put_element(device, BINCURVE_REG_X, asked->x, matrix);
  put_element(device, BINCURVE_REG_Y, asked->y, matrix);
  put_element(device, BINCURVE_REG_X2, asked->x2, matrix);
  put_element(device, BINCURVE_REG_Y2, asked->y2, matrix);
  // Written over zeros, each word of a key would show its number of ones in the bits that switch.
  if (asked->k) put_element(device, BINCURVE_REG_K, asked->entropy, NULL);
  put_element(device, BINCURVE_REG_K, asked->k, NULL);
  // The core must never run on what a reset has left of a key: the result would give that away.
  if (get(device, BINCURVE_REG_ERROR) == 0 && is_owner(device)) {
    put(device, BINCURVE_REG_COMMAND, asked->command);
    if (is_owner(device)) return BINCURVE_OK;
  }
  bincurve_abort(device);
  return BINCURVE_FAULT;
}

static void from_jacobian(const curve_table *curve, element x, element y, element z) {
  convert(curve, curve->to_software, x);
  convert(curve, curve->to_software, y);
  convert(curve, curve->to_software, z);
  invert(curve, z);
  field_product(curve, y, y, z);
  field_square(curve, z, z);
  field_product(curve, x, x, z);
  field_product(curve, y, y, z);
  convert(curve, curve->from_software, x);
  convert(curve, curve->from_software, y);
}

// Takes the result that this value of STATUS announces.
static bincurve_result finish(const bincurve_device *device, uint32_t status, element x, element y) {
  const uint32_t code = status >> BINCURVE_STATUS_RESULT_SHIFT & 7;
  const element *matrix = y ? curve_of(device)->from_ports : NULL;
  uint32_t differences = get_element(device, BINCURVE_REG_RESULT_X, x, matrix);
  if (y) differences |= get_element(device, BINCURVE_REG_RESULT_Y, y, matrix);
  if (y && HAS(RESULT_Z)) {
    element z;
    differences |= get_element(device, BINCURVE_REG_RESULT_Z, z, matrix);
    from_jacobian(curve_of(device), x, y, z);
    WIPE(z);
  }
  // A reset or a fault in the meantime would have turned the rest of the result to zeros.
  const int is_whole = get(device, BINCURVE_REG_STATUS) == status && is_owner(device) &&
                       reveal(is_zero_word(differences));
  bincurve_abort(device);
  if (is_whole && code == STATUS_OF_A_FORGERY && (CAN(ECDSA_VERIFY) || CAN(DSTU_VERIFY))) {
    return BINCURVE_BAD_SIGNATURE;
  }
  if (is_whole && code == STATUS_OF_A_REFUSAL && HAS(KEYS)) return BINCURVE_REFUSED;
  return is_whole && code < BINCURVE_FAULT ? (bincurve_result)code : BINCURVE_FAULT;
}

bincurve_result run(const bincurve_device *device, const request *asked, element x, element y) {
  TRY(start(device, asked, y != NULL));
  bincurve_result failure = BINCURVE_TIMEOUT;
  for (uint32_t polls = 0; polls < device->timeout; polls++) {
    const uint32_t status = get(device, BINCURVE_REG_STATUS);
    if (status & BINCURVE_STATUS_BUSY) {
      if (device->wait && device->wait(device->wait_context) != 0) break;
      continue;
    }
    if (status & BINCURVE_STATUS_DONE) return finish(device, status, x, y);
    // With no result and no work under way, the command was lost or the core was reset.
    failure = BINCURVE_FAULT;
    break;
  }
  bincurve_abort(device);
  return failure;
}
