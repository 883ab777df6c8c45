; Fills spans with z-buffered, shaded, dithered, textured pixels, dividing for perspective every 16.
; FS has the 256x256 texture, and GS the entries by [row's parity][column's parity][64 shades][ink].

ROWS    equ     64
WIDTH   equ     32
D_NEAR  equ     0               ; from one pixel to the next
D_SHADE equ     4
D_U     equ     8               ; of u and v times nearness, in 16.16, from one run of 16 to the next
D_V     equ     12
U_NEAR  equ     20h             ; variables
V_NEAR  equ     24h
U_END   equ     28h             ; texels in 8.8
V_END   equ     2Ah
U_STEP  equ     2Ch
V_STEP  equ     2Eh
SPAN    equ     30h
RUNS    equ     32h
SPANS   equ     100h            ; as in shaded.asm, and then u and v times nearness
PIXELS  equ     1000h
DEPTHS  equ     2000h

; Sets U_END and V_END from U_NEAR, V_NEAR and the nearness in EBX.
%macro divide 0
        mov     edx, 1 << 22
        xor     eax, eax
        div     ebx
        mov     ebx, eax        ; the distance in 8.24
        imul    dword [U_NEAR]
        mov     [U_END], dx
        mov     eax, ebx
        imul    dword [V_NEAR]
        mov     [V_END], dx
%endmacro

        mov     bx, SPANS
        xor     edi, edi
.span:  mov     [SPAN], bx
        mov     ebp, [bx]
        mov     si, [bx+4]
        mov     eax, [bx+8]
        mov     [U_NEAR], eax
        mov     eax, [bx+12]
        mov     [V_NEAR], eax
        mov     ebx, ebp
        divide
        mov     byte [RUNS], WIDTH/16
.run:   mov     cx, [U_END]
        push    word [V_END]
        mov     eax, [D_U]
        add     [U_NEAR], eax
        mov     eax, [D_V]
        add     [V_NEAR], eax
        mov     ebx, [D_NEAR]
        shl     ebx, 4
        add     ebx, ebp
        divide
        mov     ax, dx
        pop     dx              ; CX and DX are u and v
        sub     ax, dx
        sar     ax, 4
        mov     [V_STEP], ax
        mov     ax, [U_END]
        sub     ax, cx
        sar     ax, 4
        mov     [U_STEP], ax
        xor     eax, eax
%assign column 0
%rep 16
        cmp     ebp, [DEPTHS+edi*4+column*4]
        jbe     .hidden %+ column
        mov     [DEPTHS+edi*4+column*4], ebp
        mov     bl, ch
        mov     bh, dh
        mov     ax, si
        mov     al, [fs:bx]
        mov     al, [gs:eax+(column & 1)*4000h]
        mov     [PIXELS+di+column], al
.hidden %+ column:
        add     ebp, [D_NEAR]
        add     si, [D_SHADE]
        add     cx, [U_STEP]
        add     dx, [V_STEP]
%assign column column+1
%endrep
        add     di, 16
        dec     byte [RUNS]
        jnz     .run
        mov     bx, [SPAN]
        add     bx, 16
        cmp     bx, SPANS+ROWS*16
        jb      .span
        ret
