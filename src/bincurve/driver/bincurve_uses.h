// What a key in a slot may be used for. A key's `uses` is a sum of these, and is fixed when it is made.
#ifndef BINCURVE_USES_H
#define BINCURVE_USES_H

#define BINCURVE_USE_ECDSA 1u
#define BINCURVE_USE_DSTU 2u
#define BINCURVE_USE_ECDH 4u
#define BINCURVE_EVERY_USE 7u

#define BINCURVE_MAX_LABEL_BYTES 64

#endif
