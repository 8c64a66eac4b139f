// A part of bincurve.c: keys, nonces and masks.
//
// None of them comes straight from `random`. Each is drawn from a hash of the random bytes together
// with the call's secret and its input, so a source that is stuck, repeats or is known gives nothing
// away.

// At least half of all candidates are in range, so this many all fail once in 2^128 times.
#define MOST_CANDIDATES 128

#define SAMPLE_BYTES 32  // a new key takes two samples of the source

// Numbers go in and out of the hash in as many 32-bit words as m needs, least significant first.
static void absorb_number(const curve_table *curve, xof *state, const element number) {
  for (unsigned i = 0; i < WORDS && 32 * i < curve->m; i++) {
    for (unsigned shift = 0; shift < 32; shift += 8) xof_absorb(state, (uint8_t)(number[i] >> shift));
  }
}

static void draw_bits(const curve_table *curve, xof *state, element out, unsigned bits) {
  squeeze_number(state, curve->m, out, bits);
}

// Whatever the source leaves unwritten is zero.
static int read_source(const bincurve_device *device, uint8_t *octets, size_t size) {
  wipe_octets(octets, size);
  return device->random && device->random(device->random_context, octets, size) == 0;
}

int read_entropy(const bincurve_device *device, element entropy) {
  const size_t size = bincurve_field_bytes(device);
  uint8_t octets[BINCURVE_MAX_FIELD_BYTES];
  const int has_entropy = read_source(device, octets, size);
  from_octets(entropy, curve_of(device)->m, octets, size, MOST_SIGNIFICANT_FIRST);
  wipe_octets(octets, sizeof octets);
  return has_entropy;
}

bincurve_result begin_draws(const bincurve_device *device, xof *draws, purpose what_for,
                            const element secret, const element input) {
  const curve_table *curve = curve_of(device);
  element entropy;
  const int has_entropy = read_entropy(device, entropy);
  absorb_header(draws, what_for, curve->fingerprint);
  absorb_number(curve, draws, secret);
  absorb_number(curve, draws, input);
  absorb_number(curve, draws, entropy);
  xof_end_input(draws);
  WIPE(entropy);
  const int may_do_without = what_for == FOR_MASKS && !device->random;
  return has_entropy || may_do_without ? BINCURVE_OK : BINCURVE_NO_ENTROPY;
}

// A candidate that is out of range is drawn again: reducing it would bias the number.
bincurve_result draw_scalar(const curve_table *curve, xof *draws, element out) {
  for (unsigned candidates = 0; candidates < MOST_CANDIDATES; candidates++) {
    draw_bits(curve, draws, out, curve->candidate_bits);
    if (reveal(is_in_range(curve, out))) return BINCURVE_OK;
  }
  return BINCURVE_NO_ENTROPY;
}

// Whether, at some distance, at least half of the octets equal those that far before them. That
// finds a constant, a short cycle, and two equal samples. A sound source does it once in 2^98 times.
static uint32_t is_stuck(const uint8_t samples[2 * SAMPLE_BYTES]) {
  uint32_t stuck = 0;
  for (unsigned distance = 1; distance <= SAMPLE_BYTES; distance++) {
    const unsigned pairs = 2 * SAMPLE_BYTES - distance;
    uint32_t repeats = 0;
    for (unsigned i = 0; i < pairs; i++) repeats += is_zero_word(samples[i] ^ samples[i + distance]);
    stuck |= (pairs - 1 - 2 * repeats) >> 31;
  }
  return stuck;
}

// There is no secret yet to hedge with, so the source itself is tested.
static bincurve_result draw_key(const bincurve_device *device, element d) {
  const curve_table *curve = curve_of(device);
  uint8_t samples[2 * SAMPLE_BYTES];
  xof draws;
  bincurve_result result = BINCURVE_NO_ENTROPY;
  if (read_source(device, samples, SAMPLE_BYTES) &&
      read_source(device, samples + SAMPLE_BYTES, SAMPLE_BYTES) && !reveal(is_stuck(samples))) {
    absorb_header(&draws, FOR_A_KEY, curve->fingerprint);
    absorb_octets(&draws, samples, sizeof samples);
    xof_end_input(&draws);
    result = draw_scalar(curve, &draws, d);
  }
  wipe_octets(samples, sizeof samples);
  WIPE(draws);
  return result;
}
