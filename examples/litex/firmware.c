// Signs on a LiteX system, and looks for the core's interrupt at the CPU.
#include <generated/mem.h>
#include <generated/soc.h>

#define CONSOLE (*(volatile uint32_t *)CONSOLE_BASE)
#include "board.h"

// PicoRV32's `waitirq`, which gives the interrupts that are pending.
static uint32_t wait_for_interrupt(void) {
  register uint32_t pending __asm__("a0");
  __asm__ volatile(".insn r 0x0b, 4, 4, %0, zero, zero" : "=r"(pending));
  return pending;
}

int main(void) {
  uint8_t signature[ECC_MAX_SIGNATURE_BYTES], der[ECC_MAX_DER_BYTES], point[ECC_MAX_POINT_BYTES];
  size_t der_size, entropy_used = 0;
  ecc_device device;
  require(ecc_init(&device, ECC_BASE, 0));
  device.random = built_in_random;
  device.random_context = &entropy_used;

  TIMED("sign", ecc_ecdsa_sign(&device, WITH_SIZE(private_key), WITH_SIZE(digest), signature));
  require(ecc_ecdsa_to_der(&device, signature, 2 * ecc_scalar_bytes(&device), der, &der_size));
  show("signature", der, der_size);

  ecc_enable_interrupt(&device, 1);
  require(ecc_multiply_start(&device, WITH_SIZE(private_key), NULL, 0));
  show_number("interrupt", wait_for_interrupt() >> ECC_INTERRUPT);
  require(ecc_multiply_finish(&device, point));
  show("key", WITH_SIZE(point));
}
