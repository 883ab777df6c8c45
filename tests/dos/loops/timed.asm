; Calls the loop that is appended to this file, and prints the clocks that it took.
; The test has put the inputs and tables in the segments at DS, FS and GS.

        org     100h
        push    3000h
        pop     ds
        push    4000h
        pop     fs
        push    5000h
        pop     gs
        cli
        rdtsc
        push    eax
        call    timed
        rdtsc
        sti
        pop     ebx
        sub     eax, ebx
        push    cs
        pop     ds
        mov     dx, no_label
        call    print_value
        jmp     exit

no_label: db    '$'

%include "common.inc"

timed:
