/* QEMU's virt board is all RAM. Its first MiB stands in for flash, and 512 KiB for a GAP8's L2. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x80000000, LENGTH = 1024K
  RAM (rw) : ORIGIN = 0x80100000, LENGTH = 512K
}
ENTRY(reset)

SECTIONS {
  .text : { flash_start = .; KEEP(*(.reset)) *(.text*) *(.rodata* .srodata*) } > FLASH
  .init_array : { KEEP(*(.preinit_array* .init_array*)) } > FLASH
  .data : ALIGN(8) {
    data_start = .; *(.data* .sdata*) . = ALIGN(8); data_end = .;
  } > RAM AT > FLASH
  .bss (NOLOAD) : { *(.sbss* .bss*) *(COMMON) . = ALIGN(8); bss_end = .; } > RAM
  /DISCARD/ : { *(.eh_frame*) }
}

data_image = LOADADDR(.data);
flash_end = data_image + SIZEOF(.data);
flash_payload = ORIGIN(FLASH) + 512K;
stack_top = ORIGIN(RAM) + LENGTH(RAM);
ASSERT(SIZEOF(.init_array) == 0, "static constructors never run here")
ASSERT(stack_top - bss_end >= 4K, "under 4 KiB is left for the stack")
