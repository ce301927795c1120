/* Keeps what one function needs, and fails if that is the panic handler. `../budgets` names the function. */
SECTIONS {
  /DISCARD/ : { *(.text.panic .ARM.exidx* .eh_frame .vector_table* .init .init.* .trap*) }
  .text : { KEEP(*(ENTRIES .text.unlikely.ENTRY)) *(.text .text.* .rodata .rodata.* .srodata .srodata.*) }
}
