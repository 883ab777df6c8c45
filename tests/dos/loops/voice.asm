; Adds a block of one 8-bit mono voice to the stereo sums, interpolating and scaling by tables.

FRAMES  equ     256
STEP    equ     0               ; 16.16 samples a frame
LEFT    equ     4               ; volumes, from 0 to 32
RIGHT   equ     8
SAMPLES equ     100h            ; unsigned
SUMS    equ     1000h           ; two dwords a frame
FALLING equ     2000h           ; [32 fractions][sample]: the share of the sample before
RISING  equ     4000h           ; and of the sample after
SCALED  equ     6000h           ; [volume][sample]: signed 16-bit levels, as dwords

        xor     eax, eax
        xor     edx, edx
        mov     ah, [LEFT]
        mov     dh, [RIGHT]
        mov     si, SAMPLES     ; SI.CX is the position
        xor     cx, cx
        mov     di, SUMS
.four:
%assign frame 0
%rep 4
        mov     bh, ch
        shr     bh, 3
        mov     bl, [si]
        mov     al, [FALLING+bx]
        mov     bl, [si+1]
        add     al, [RISING+bx]
        mov     dl, al
        mov     ebp, [SCALED+eax*4]
        add     [di+frame*8], ebp
        mov     ebp, [SCALED+edx*4]
        add     [di+frame*8+4], ebp
        add     cx, [STEP]
        adc     si, [STEP+2]
%assign frame frame+1
%endrep
        add     di, 4*8
        cmp     di, SUMS+FRAMES*8
        jb      .four
        ret
