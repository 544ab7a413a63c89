/* QEMU offers 192 KiB at 0x20000000. The real chip has 128 KiB there, so that is the cap. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 1024K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 128K
}
ENTRY(reset)

SECTIONS {
  .text : { flash_start = .; KEEP(*(.vectors)) KEEP(*(.interrupts)) *(.text*) *(.rodata*) } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH
  .init_array : { KEEP(*(.preinit_array* .init_array*)) } > FLASH
  .data : ALIGN(8) { data_start = .; *(.data*) . = ALIGN(8); data_end = .; } > RAM AT > FLASH
  .bss (NOLOAD) : { *(.bss*) *(COMMON) . = ALIGN(8); bss_end = .; } > RAM
}

data_image = LOADADDR(.data);
flash_end = data_image + SIZEOF(.data);
flash_payload = ORIGIN(FLASH) + 512K;
stack_top = ORIGIN(RAM) + LENGTH(RAM);
ASSERT(SIZEOF(.init_array) == 0, "static constructors never run here")
ASSERT(stack_top - bss_end >= 4K, "under 4 KiB is left for the stack")
