; The Montgomery ladder of Lopez and Dahab, right for every scalar and point.
; It runs all m rounds from (infinity, P), and never jumps on a secret.

; Second uses of registers. They come first, since a trace shows the last name of each.
.reg qx     r12     ; after the rounds
.reg qz     r2
.reg mark   r2      ; during the rounds, with randomize: a single bit
.reg begun  r14     ; likewise: zero until the key's leading one has passed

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
; Addition is symmetric, so nothing is swapped: the doubling takes the sum when the bit flips.
.if randomize
; Over leading zeros, the Z of infinity would be zero however it is scaled. So up to the leading one
; a decoy stands in for infinity, and the sum is kept at P. That round doubles P, and drops the decoy.
        MUL   xa, x, scale
        TFR   za, scale
        TFR   xd, scale
        TFR   zd, xa
        ROTL  px, xa
        ROTL  pz, scale
        XOR   mark, x, x
        LDB   mark, 1
; Each step on the key follows one on a random value, and is written over one. The bits that switch
; in C and in the registers then show nothing of the key.
        TFR   key, xa
        TFR   key, k
        TFR   t, za
        SHFR  t, k
        TFR   u, px
        XOR   u, k, t
        TFR   k, pz
        TFR   k, u

round:  TFR   u, px
        ROTL  t, k
        TFR   k, pz
        TFR   k, t
        SELK  px, xd, xa
        SELK  pz, zd, za
        MUL   t, xd, za
        MUL   u, xa, zd
        XOR   xd, t, u
        TFR   begun, begun
        SELC  zd, za, xd
        ROTL  za, zd
        MUL   t, t, u
        MUL   u, x, za
        XOR   t, t, u
        TFR   begun, begun
        SELC  xa, u, t
        SELK  begun, begun, mark
.else
        TFR   scale, rounds
        TFR   xa, x
        TFR   xd, scale
        TFR   za, scale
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
.endif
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

; kP goes to (px, pz), and (k + 1)P to (qx, qz).
recover:
.if randomize
        TFR   begun, begun
        SELC  zd, begun, zd ; for k = 0 the decoy is still there, and must become infinity
        TFR   u, px
        TFR   k, pz
.endif
        TFR   k, key
        SELK  px, xd, xa
        SELK  pz, zd, za
        STAT  infinity, zero
        SELK  qx, xa, xd
        SELK  qz, za, zd
.if randomize
        TFR   key, u        ; so that no wipe shows the key's number of ones
        TFR   k, u
.endif
        MUL   u, x, pz
        XOR   u, u, px      ; zero if kP has the x of P
        MUL   w, x, qz
        XOR   qx, qx, w     ; zero if (k + 1)P = P
        MUL   xd, u, qx
        ROTL  t, x
        XOR   t, t, y
        MUL   zd, pz, qz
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
        TFR   qz, qz
        SELC  xd, t, xd     ; y of kP

.if check_result
; A finite result must match the ladder's x and be on the curve. Infinity needs (k + 1)P = P.
        MUL   w, u, pz
        XOR   w, w, px
        TFR   pz, pz
        SELC  w, qx, w
        STAT  fault, nonzero
        TFR   pz, pz
        SELC  w, qz, pz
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

; If kP has the x of P, its y depended only on whether (k + 1)P is infinity. So a finite one must be
; 2P. This comes after that choice, so that it also sees a qz that was damaged while it waited.
        XOR   c, c, x
        ROTL  c, c
        ROTL  c, c
        MUL   c, c, qz      ; (x^4 + b) Z
        MUL   w, x, qz
        XOR   w, w, qx      ; X again
        MUL   w, w, x
        MUL   w, w, x
        XOR   c, c, w       ; zero if (k + 1)P is 2P
        XOR   w, w, w
        MUL   t, x, pz
        XOR   t, t, px      ; zero if kP has the x of P
        SELC  c, c, w
        TFR   qz, qz
        SELC  c, w, c
        STAT  fault, nonzero
.endif
        OUT   u, xd
