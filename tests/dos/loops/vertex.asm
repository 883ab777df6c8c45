; Transforms and projects vertices, and lights them with an ambient and a directional light and its highlight.
; The light has been turned into the mesh's own space, so only z of a normal has to be transformed.

COUNT   equ     256
MATRIX  equ     0               ; rows for x, y and distance: three words in 2.14 and an offset in 10.22,
ROW     equ     10              ; those for x and y times the focal length over 256
LIGHT   equ     20h             ; the way to the light, in 2.14
EYE     equ     26h             ; the way to the eye
LIGHT_Z equ     2Ch             ; their dot product, times 512
DIFFUSE equ     100h            ; shades in 8.8, by the cosine times 256
SHINE   equ     400h            ; and what a highlight adds, by the cosine times 512
MESH    equ     1000h           ; a position in 8.8 and a normal in 1.15
OUTPUT  equ     2000h           ; x and y in 1/32 of a pixel, nearness in 2.30, and shade
NEAR_Z  equ     1 << 22
GUARD   equ     500*32
UNSAFE  equ     80008000h

; Sets ECX to the position at SI times a row of the matrix.
%macro transform 1
        mov     bx, [MATRIX+%1*ROW+6]
        mov     cx, [MATRIX+%1*ROW+8]
%assign axis 0
%rep 3
        mov     ax, [si+axis]
        imul    word [MATRIX+%1*ROW+axis]
        add     bx, ax
        adc     cx, dx
%assign axis axis+2
%endrep
        shl     ecx, 16
        mov     cx, bx
%endmacro

; Stores a coordinate on the screen, given its row, the middle, and the nearness in EBP.
%macro project 2
        transform %1
        mov     eax, ecx
        imul    ebp
        sar     edx, 7
        add     edx, GUARD
        cmp     edx, 2*GUARD
        ja      .unsafe
        add     dx, %2*32-GUARD
        mov     [di+%1*2], dx
%endmacro

; Sets a register to the normal at SI times a direction, in 3.13.
%macro cosine 2
        mov     ax, [si+6]
        imul    word [%2]
        mov     %1, dx
        mov     ax, [si+8]
        imul    word [%2+2]
        add     %1, dx
        mov     ax, [si+10]
        imul    word [%2+4]
        add     %1, dx
%endmacro

        mov     si, MESH
        mov     di, OUTPUT
.vertex:
        transform 2
        cmp     ecx, NEAR_Z
        jl      .unsafe
        mov     edx, 1 << 20
        xor     eax, eax
        div     ecx
        mov     [di+4], eax
        mov     ebp, eax
        project 0, 160
        project 1, 100
.light: mov     cx, [DIFFUSE]
        cosine  bp, LIGHT
        jle     .lit
        mov     bx, bp
        shr     bx, 5
        add     bx, bx
        mov     cx, [DIFFUSE+bx]
        cosine  bx, EYE
        mov     ax, bx
        imul    bp
        sub     dx, [LIGHT_Z]
        jle     .lit
        mov     bx, dx
        add     bx, bx
        add     cx, [SHINE+bx]
.lit:   mov     [di+8], cx
        add     si, 12
        add     di, 10
        cmp     si, MESH+COUNT*12
        jb      .vertex
        ret

.unsafe:
        mov     dword [di], UNSAFE
        jmp     .light
