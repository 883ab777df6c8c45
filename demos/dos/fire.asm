; Fire in mode 13h: each pixel becomes a cooler mean of those below it. Any key ends it.
        org     100h
WIDTH   equ     320
ROWS    equ     200

        mov     ax, 13h
        int     10h
        mov     dx, 3C8h                ; black to red to yellow to white, 64 steps each
        xor     al, al
        out     dx, al
        inc     dx
        xor     bx, bx
.color: mov     ax, bx
        mov     cx, 3
.gun:   push    ax
        test    ax, ax
        jns     .lit
        xor     ax, ax
.lit:   cmp     ax, 63
        jbe     .level
        mov     al, 63
.level: out     dx, al
        pop     ax
        sub     ax, 64
        loop    .gun
        inc     bl
        jnz     .color

        mov     ax, cs                  ; the back buffer is the 64K after the program's
        add     ax, 1000h
        mov     ds, ax
        mov     es, ax
        xor     di, di
        xor     ax, ax
        mov     cx, 8000h
        rep     stosw
        push    0A000h
        pop     es

.frame: mov     si, WIDTH*ROWS          ; embers, eight pixels wide, in two rows below the screen
.ember: imul    ebp, ebp, 69069
        inc     ebp
        mov     eax, ebp
        sar     eax, 31
        mov     [si], eax
        mov     [si+4], eax
        add     si, 8
        cmp     si, WIDTH*(ROWS+2)
        jb      .ember

        mov     si, WIDTH*56
        xor     bx, bx
.rise:  movzx   ax, byte [si+WIDTH-1]
        mov     bl, [si+WIDTH]
        add     ax, bx
        mov     bl, [si+WIDTH+1]
        add     ax, bx
        mov     bl, [si+2*WIDTH]
        add     ax, bx
        shr     ax, 2
        sub     al, 1
        adc     al, 0
        mov     [si], al
        inc     si
        cmp     si, WIDTH*ROWS
        jb      .rise

        mov     dx, 3DAh
.wait:  in      al, dx
        test    al, 8
        jz      .wait
        xor     si, si
        xor     di, di
        mov     cx, WIDTH*ROWS/4
        rep     movsd
        mov     ah, 1
        int     16h
        jz      .frame

        mov     ax, 3
        int     10h
        ret
