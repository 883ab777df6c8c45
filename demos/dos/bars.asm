; Raster bars behind text: colour 0 is changed between every two scan lines. Any key ends it.
        org     100h
LINES   equ     400

        mov     ax, 3
        int     10h
        mov     ah, 9
        mov     dx, message
        int     21h
        fninit

.frame: mov     di, colors              ; red, green and blue each have a bar that swings on a sine
        mov     cx, 3*LINES
        xor     al, al
        rep     stosb
        xor     bx, bx
.bar:   lea     ax, [bx+3]
        mul     word [time]
        mov     [place], ax
        fild    word [place]
        fmul    dword [speed]
        fsin
        fmul    dword [swing]
        fistp   word [place]
        imul    di, [place], 3
        add     di, colors+3*(LINES/2-32)
        mov     cl, -64
.shade: mov     al, cl                  ; brightest in the middle
        cbw
        xor     al, ah
        xor     al, 63
        mov     [di+bx], al
        add     di, 3
        add     cl, 2
        cmp     cl, 64
        jl      .shade
        inc     bx
        cmp     bx, 3
        jb      .bar
        inc     word [time]

        mov     dx, 3DAh
.top:   in      al, dx
        test    al, 8
        jz      .top
        cli
        mov     si, colors
        mov     bx, LINES
.line:  mov     dl, 0C8h                ; the DAC takes the colour with its third byte
        xor     al, al
        out     dx, al
        inc     dx
        outsb
        outsb
        mov     dl, 0DAh
.shown: in      al, dx
        test    al, 1
        jnz     .shown
.blank: in      al, dx
        test    al, 1
        jz      .blank
        mov     dl, 0C9h
        outsb
        dec     bx
        jnz     .line
        sti
        mov     ah, 1
        int     16h
        jz      .frame

        mov     ax, 3
        int     10h
        ret

message: db     27, "[13;18H", "One colour of the palette, 400 times a frame$"
speed:  dd      0.00766990394           ; 80 turns in 65,536 steps
swing:  dd      160.0
time:   dw      0
place:  dw      0
colors:
