; The Montgomery ladder of Lopez and Dahab, right for every scalar and point.
; It runs all m rounds from (infinity, P), and never jumps on a secret.

.reg x      r0
.reg y      r1
.reg scale  r2      ; the entropy, with randomize
.reg xd     r3      ; the point last doubled
.reg zd     r4
.reg xa     r5      ; the last sum
.reg za     r6
.reg px     r7
.reg pz     r8
.reg t      r9
.reg u      r10
.reg c      r11
.reg rounds r12     ; a one for each round to come
.reg key    r13
.reg w      r14

; P is on the curve if x(x^2 + y) + (sqrt(a) x + y + sqrt(b))^2 = 0.
        CONST t, sqrt_a
        MUL   t, t, x
        CONST u, sqrt_b
        XOR   t, t, u
        XOR   t, t, y
        ROTL  t, t
        ROTL  u, x
        XOR   u, u, y
        MUL   u, u, x
        XOR   t, t, u
        STAT  invalid, nonzero

        CONST rounds, one
        CONST c, root4_b
.if randomize
        MUL   xa, x, scale
.else
        TFR   scale, rounds
        TFR   xa, x
.endif
        TFR   xd, scale
        TFR   za, scale
; Addition is symmetric, so nothing is swapped: the doubling takes the sum when the bit flips.
        TFR   key, k
        SHFR  t, k
        XOR   k, k, t

round:  ROTL  k, k
        SELK  px, xd, xa
        SELK  pz, zd, za
        MUL   t, xd, za
        MUL   u, xa, zd
        XOR   za, t, u
        ROTL  za, za
        MUL   t, t, u
        MUL   xa, x, za
        XOR   xa, xa, t
        MUL   zd, px, pz
        ROTL  zd, zd
.if b_is_one
.else
        MUL   pz, c, pz
.endif
        XOR   xd, px, pz
        ROTL  xd, xd
        ROTL  xd, xd
        SHFR  rounds, rounds
        JCZ   recover
        JMP   round

; kP goes to (px, pz), and (k + 1)P to (xa, za).
recover:
        TFR   k, key
        SELK  px, xd, xa
        SELK  pz, zd, za
        STAT  infinity, zero
        SELK  xa, xa, xd
        SELK  za, za, zd
        MUL   u, x, pz
        XOR   u, u, px
        MUL   w, x, za
        XOR   xa, xa, w     ; zero if (k + 1)P = P
        MUL   xd, u, xa
        ROTL  t, x
        XOR   t, t, y
        MUL   zd, pz, za
        MUL   t, t, zd
        XOR   xd, xd, t     ; N
        MUL   u, u, w       ; e
        MUL   w, w, pz
        INV   zd, w, t      ; 0 gives 0
        MUL   u, u, zd
        MUL   xd, xd, zd
        MUL   xd, xd, u
        XOR   u, u, x       ; x of kP
        XOR   xd, xd, y
        XOR   t, xd, x      ; if (k + 1)P is infinity, then kP = -P
        TFR   za, za
        SELC  xd, t, xd     ; y of kP

.if check_result
; A finite result must match the ladder's x and be on the curve. Infinity needs (k + 1)P = P.
        MUL   w, u, pz
        XOR   w, w, px
        TFR   pz, pz
        SELC  w, xa, w
        STAT  fault, nonzero
        TFR   pz, pz
        SELC  w, za, pz
        STAT  fault, zero
        CONST t, sqrt_a
        MUL   t, t, u
        CONST w, sqrt_b
        XOR   t, t, w
        XOR   t, t, xd
        ROTL  t, t
        ROTL  w, u
        XOR   w, w, xd
        MUL   w, w, u
        XOR   t, t, w
        TFR   pz, pz
        SELC  t, pz, t
        STAT  fault, nonzero
.endif
        OUT   u, xd
