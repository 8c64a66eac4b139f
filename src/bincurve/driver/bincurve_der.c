// An ECDSA signature as DER: SEQUENCE { INTEGER r, INTEGER s }. Only the one shortest form is read.
#include "bincurve_private.h"

enum { INTEGER = 0x02, SEQUENCE = 0x30, LONG_FORM = 0x80 };

static size_t header_size(size_t length) { return length < 0x80 ? 2 : length < 0x100 ? 3 : 4; }

static uint8_t *write_header(uint8_t *out, uint8_t tag, size_t length) {
  *out++ = tag;
  if (length >= 0x80) *out++ = (uint8_t)(LONG_FORM + header_size(length) - 2);
  if (length >= 0x100) *out++ = (uint8_t)(length >> 8);
  *out++ = (uint8_t)length;
  return out;
}

// Its bits and a sign bit, in whole octets.
static size_t integer_length(const element e) {
  unsigned bits = 32 * WORDS;
  while (bits && !bit_of(e, bits - 1)) bits--;
  return bits / 8 + 1;
}

static uint8_t *write_integer(uint8_t *out, const element e) {
  const size_t length = integer_length(e);
  out = write_header(out, INTEGER, length);
  to_octets(out, length, e, MOST_SIGNIFICANT_FIRST);
  return out + length;
}

bincurve_result bincurve_ecdsa_to_der(const bincurve_device *device, const uint8_t *octets,
                                      size_t size, uint8_t *out_der, size_t *out_size) {
  signature given;
  *out_size = 0;
  if (size != 2 * bincurve_scalar_bytes(device)) return BINCURVE_BAD_SIGNATURE;
  TRY(read_signature(curve_of(device), &given, octets, size, MOST_SIGNIFICANT_FIRST));
  const size_t r = integer_length(given.r), s = integer_length(given.s);
  uint8_t *out = write_header(out_der, SEQUENCE, header_size(r) + r + header_size(s) + s);
  *out_size = (size_t)(write_integer(write_integer(out, given.r), given.s) - out_der);
  return BINCURVE_OK;
}

// Takes the next value off `rest`. Returns whether there is one with this tag.
static int take(octet_string *rest, uint8_t tag, octet_string *contents) {
  const uint8_t *at = rest->octets;
  if (rest->size < 2 || at[0] != tag) return 0;
  const size_t header = at[1] < LONG_FORM ? 2 : 2u + at[1] - LONG_FORM;
  if (header > 4 || header > rest->size) return 0;
  const size_t length = header == 4 ? (size_t)at[2] << 8 | at[3] : at[header - 1];
  if (header != header_size(length) || length > rest->size - header) return 0;
  contents->octets = at + header;
  contents->size = length;
  rest->octets += header + length;
  rest->size -= header + length;
  return 1;
}

static int take_integer(const curve_table *curve, octet_string *rest, element out) {
  octet_string number;
  return take(rest, INTEGER, &number) &&
         from_octets(out, curve->m, number.octets, number.size, MOST_SIGNIFICANT_FIRST) &&
         number.size == integer_length(out) && is_in_range(curve, out);
}

bincurve_result bincurve_ecdsa_from_der(const bincurve_device *device, const uint8_t *der,
                                        size_t der_size, uint8_t *out_signature) {
  const size_t bytes = bincurve_scalar_bytes(device);
  octet_string rest = {der, der_size}, pair;
  signature found;
  const int is_good = der && take(&rest, SEQUENCE, &pair) && rest.size == 0 &&
                      take_integer(curve_of(device), &pair, found.r) &&
                      take_integer(curve_of(device), &pair, found.s) && pair.size == 0;
  if (!is_good) WIPE(found);
  to_octets(out_signature, bytes, found.r, MOST_SIGNIFICANT_FIRST);
  to_octets(out_signature + bytes, bytes, found.s, MOST_SIGNIFICANT_FIRST);
  return is_good ? BINCURVE_OK : BINCURVE_BAD_SIGNATURE;
}
