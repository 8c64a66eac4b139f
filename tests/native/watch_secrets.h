// Included first in each file of the driver, when it is built with watch_secrets.c.
#include <valgrind/memcheck.h>

#define BINCURVE_DECLASSIFY(variable) VALGRIND_MAKE_MEM_DEFINED(&(variable), sizeof(variable))
