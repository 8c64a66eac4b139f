// What every call of the driver returns.
#ifndef BINCURVE_RESULT_H
#define BINCURVE_RESULT_H

typedef enum {
  BINCURVE_OK = 0,
  BINCURVE_INFINITY = 1,       // the result is the point at infinity
  BINCURVE_INVALID_POINT = 2,  // badly encoded, out of range, off the curve or outside the subgroup
  BINCURVE_FAULT = 3,          // the core detected a fault, refused an access, or was reset
  BINCURVE_BUSY = 8,           // a multiplication was started, and its result is not yet collected
  BINCURVE_TIMEOUT = 9,
  BINCURVE_BAD_ARGUMENT = 10,  // as a scalar out of range, or a finish without a start
  BINCURVE_WRONG_DEVICE = 11,
  BINCURVE_NO_ENTROPY = 12,     // `random` has failed or is stuck, or is null where it is needed
  BINCURVE_BAD_SIGNATURE = 13,  // wrong, out of range or badly encoded
  BINCURVE_UNSUPPORTED = 14,    // the protocol is not sound on this curve, or the core lacks what it needs
  BINCURVE_REFUSED = 15         // the slot is empty, or its key may not do this; or a packet is malformed
} bincurve_result;

#endif
