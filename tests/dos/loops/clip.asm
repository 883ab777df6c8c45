; Clips a block of stereo sums to 16 bits, stores them, and clears the sums for the next block.

FRAMES  equ     256
SUMS    equ     1000h           ; two dwords a frame
BLOCK   equ     2000h           ; two words a frame

        mov     si, SUMS
        mov     di, BLOCK
        xor     ebx, ebx
.four:
%assign side 0
%rep 8
        mov     eax, [si+side*4]
        lea     edx, [eax+8000h]
        cmp     edx, 0FFFFh
        ja      .clip %+ side
.store %+ side:
        mov     [di+side*2], ax
        mov     [si+side*4], ebx
%assign side side+1
%endrep
        add     si, 4*8
        add     di, 4*4
        cmp     di, BLOCK+FRAMES*4
        jb      .four
        ret

%assign side 0
%rep 8
.clip %+ side:
        sar     eax, 31
        xor     ax, 7FFFh
        jmp     .store %+ side
%assign side side+1
%endrep
