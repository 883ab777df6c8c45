; A tunnel. The x87 works out each pixel's angle and depth once; a frame only looks them up. Any key ends it.
        org     100h

        mov     ax, 13h
        int     10h
        mov     dx, 3C8h
        xor     al, al
        out     dx, al
        inc     dx
        xor     bx, bx
.color: mov     al, bl                  ; deep blue to pale orange
        shr     al, 2
        out     dx, al
        mul     al
        shr     ax, 6
        out     dx, al
        shr     al, 1
        add     al, 16
        out     dx, al
        inc     bl
        jnz     .color

        mov     ax, cs                  ; FS has the angles and GS the depths
        add     ax, 1000h
        mov     fs, ax
        add     ax, 1000h
        mov     gs, ax
        fninit
        xor     di, di
.row:   mov     word [x], -160
.table: fild    word [y]
        fmul    dword [aspect]
        fild    word [x]
        fld     st1
        fmul    st0, st0
        fld     st1
        fmul    st0, st0
        faddp
        fsqrt
        fdivr   dword [depth]
        fistp   word [value]
        mov     al, [value]
        mov     [gs:di], al
        fpatan
        fmul    dword [turn]
        fistp   word [value]
        mov     al, [value]
        mov     [fs:di], al
        inc     di
        inc     word [x]
        cmp     word [x], 160
        jl      .table
        inc     word [y]
        cmp     word [y], 100
        jl      .row

        push    0A000h
        pop     es
        xor     ebx, ebx
.frame: mov     dx, 3DAh
.wait:  in      al, dx
        test    al, 8
        jz      .wait
        xor     di, di
.four:  mov     eax, [fs:di]            ; four pixels at once, with no carry from one into the next
        mov     edx, [gs:di]
        and     eax, 7F7F7F7Fh
        and     edx, 7F7F7F7Fh
        add     eax, ebx
        add     edx, ebx
        xor     eax, edx
        and     eax, 3F3F3F3Fh
        shl     eax, 2
        stosd
        cmp     di, 64000
        jb      .four
        add     ebx, 01010101h
        and     ebx, 3F3F3F3Fh
        mov     ah, 1
        int     16h
        jz      .frame

        mov     ax, 3
        int     10h
        ret

aspect: dd      1.2
depth:  dd      6000.0
turn:   dd      40.743665               ; 256 to the turn
x:      dw      0
y:      dw      -100
value:  dw      0
