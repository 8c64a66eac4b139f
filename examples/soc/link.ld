stack_top = 0x8000;

SECTIONS {
  . = 0;
  .image : { KEEP(*(.start)) *(.text*) *(.rodata* .srodata*) *(.data* .sdata*) *(.bss* .sbss*) }
  ASSERT(. <= stack_top - 0x1000, "the firmware leaves no room for its stack")
}
