// Clocks the system until its CPU halts, and prints its console.
// device.h and the model behind it are those of the core's folder `sim`.
#include <cstdio>

#include "device.h"

int main(int argc, char **argv) {
  Device soc(std::vector<std::string>(argv + 1, argv + argc));
  const Port reset = soc.port("rst_i"), halted = soc.port("halted_o");
  const Port console = soc.port("console_o"), console_valid = soc.port("console_valid_o");

  soc.set(reset, 1);
  for (int cycle = 0; cycle < 4; cycle++) soc.cycle();
  soc.set(reset, 0);
  for (long cycle = 0; cycle < 1000000000; cycle++) {
    soc.cycle();
    if (soc.get(console_valid)) std::putchar(soc.get(console));
    if (soc.get(halted)) return 0;
  }
  return 1;
}
