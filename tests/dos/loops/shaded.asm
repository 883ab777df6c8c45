; Fills spans with z-buffered, Gouraud-shaded, dithered pixels of one ink.

ROWS    equ     64
WIDTH   equ     32
D_NEAR  equ     0               ; from one pixel to the next
D_SHADE equ     4
SPANS   equ     100h            ; 16 bytes each: nearness in 2.30, and shade in 6.8 with the row's parity on top
PIXELS  equ     1000h
DEPTHS  equ     2000h           ; a dword a pixel; greater is nearer
RAMP    equ     4000h           ; [row's parity][column's parity][64 shades]

        mov     si, SPANS
        xor     edi, edi
        xor     bx, bx
        mov     ebp, [D_NEAR]
.span:  mov     edx, [si]
        mov     cx, [si+4]
        mov     ah, WIDTH/2
.pair:
%assign column 0
%rep 2
        cmp     edx, [DEPTHS+edi*4+column*4]
        jbe     .hidden %+ column
        mov     [DEPTHS+edi*4+column*4], edx
        mov     bl, ch
        mov     al, [RAMP+bx+column*64]
        mov     [PIXELS+di+column], al
.hidden %+ column:
        add     edx, ebp
        add     cx, [D_SHADE]
%assign column column+1
%endrep
        add     di, 2
        dec     ah
        jnz     .pair
        add     si, 16
        cmp     si, SPANS+ROWS*16
        jb      .span
        ret
