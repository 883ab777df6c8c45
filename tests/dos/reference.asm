; Runs each instruction of a list on each of some inputs, and writes the results to standard output.
; It is a .COM, or with LINUX defined a 32-bit Linux program. The test adds `cases` and `inputs`.
;
; An input or a result is EAX, EBX, ECX, EDX, ESI, EDI, EBP and EFLAGS, and then 32 bytes of memory.
RECORD  equ     64

%ifdef LINUX
        bits    32
        org     8048000h
        db      7Fh, "ELF", 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0
        dw      2, 3
        dd      1, start, 52, 0, 0
        dw      52, 32, 1, 0, 0, 0
        dd      1, 0, $$, $$, inputs.end - $$, inputs.end - $$, 7, 1000h
%define pointer dword
%else
        org     100h
        jmp     start
%define pointer word
%endif

        align   16
record: times   32 db 0
m:      times   32 db 0
code:   dd      0
case:   dd      cases
input:  dd      0

start:  mov     dword [input], inputs
.input: mov     esi, [input]
        mov     edi, record
        mov     ecx, RECORD
        cld
        a32 rep movsb
        mov     eax, [case]
        mov     eax, [eax]
        mov     [code], eax
        mov     eax, [record]
        mov     ebx, [record + 4]
        mov     ecx, [record + 8]
        mov     edx, [record + 12]
        mov     esi, [record + 16]
        mov     edi, [record + 20]
        mov     ebp, [record + 24]
        fninit
        push    dword [record + 28]
        popfd
        call    pointer [code]
        pushfd
        pop     dword [record + 28]
        mov     [record], eax
        mov     [record + 4], ebx
        mov     [record + 8], ecx
        mov     [record + 12], edx
        mov     [record + 16], esi
        mov     [record + 20], edi
        mov     [record + 24], ebp
        mov     ebx, 1
%ifdef LINUX
        mov     eax, 4
        mov     ecx, record
        mov     edx, RECORD
        int     80h
%else
        mov     ah, 40h
        mov     dx, record
        mov     cx, RECORD
        int     21h
%endif
        add     dword [input], RECORD
        cmp     dword [input], inputs.end
        jb      .input
        add     dword [case], 4
        cmp     dword [case], cases.end
        jb      start
%ifdef LINUX
        mov     eax, 1
        xor     ebx, ebx
        int     80h
%else
        ret
%endif
