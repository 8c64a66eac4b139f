; Double-and-add in homogeneous coordinates, (x, y) = (X/Z, Y/Z), by Leong and Leung's formulas,
; with the cases that make it right on every input. Z = 0 is infinity.
; Its time depends on the key. Each jump on a secret skips work, so k = 2^m - 1 takes longest.

.reg x      r0
.reg y      r1
.reg qx     r2      ; the running point Q
.reg qy     r3
.reg qz     r4
.reg aa     r5      ; A, B, C and D of the formulas
.reg bb     r6
.reg cc     r7
.reg dd     r8
.reg t      r9
.reg u      r10
.reg a      r11
.reg b      r12
.reg adding r13     ; not zero while the doubling stands in for an addition
.reg rounds r14     ; a one for each round to come

; P is on the curve if y(y + x) + x^2 (x + a) + b = 0.
        CONST a, a
        CONST b, b
        XOR   t, y, x
        MUL   u, t, y
        XOR   t, x, a
        ROTL  aa, x
        MUL   t, t, aa
        XOR   t, t, u
        XOR   t, t, b
        STAT  invalid, nonzero
        CONST rounds, one

round:  XOR   adding, adding, adding
        TFR   qz, qz
        JCZ   doubled
double: MUL   aa, qx, qz    ; A = X Z
        MUL   cc, qy, qz
        ROTL  qx, qx
        XOR   cc, cc, qx
        XOR   cc, cc, aa    ; X^2 + Y Z + A
        ROTL  qx, qx
        ROTL  qz, qz
        ROTL  qz, qz
        MUL   bb, b, qz
        XOR   bb, bb, qx    ; B = b Z^4 + X^4
        MUL   qy, qx, aa
        MUL   cc, cc, bb
        XOR   qy, qy, cc
        MUL   qx, aa, bb
        ROTL  t, aa
        MUL   qz, t, aa
        TFR   adding, adding
        JCZ   doubled
        JMP   next

doubled:
        ROTL  k, k
        JKZ   next
        TFR   adding, rounds
        TFR   qz, qz
        JCZ   first
        MUL   aa, x, qz
        MUL   bb, y, qz
        XOR   bb, bb, qy    ; B = y Z + Y
        XOR   aa, aa, qx    ; A = x Z + X
        SELC  t, bb, aa
        JCZ   double        ; both are zero: Q = P
        XOR   cc, aa, bb
        MUL   dd, a, qz
        XOR   dd, dd, aa
        ROTL  u, aa
        MUL   dd, dd, u
        MUL   t, bb, cc
        MUL   t, t, qz
        XOR   dd, dd, t     ; D = A^2 (A + a Z) + Z B C
        MUL   bb, bb, qx
        MUL   t, aa, qy
        XOR   t, t, bb
        MUL   t, t, u
        MUL   qy, cc, dd
        XOR   qy, qy, t     ; C D + A^2 (B X + A Y)
        MUL   qx, aa, dd
        MUL   u, u, aa
        MUL   qz, qz, u     ; A^3 Z
        JMP   next
first:  TFR   qx, x
        TFR   qy, y
        CONST qz, one

next:   SHFR  rounds, rounds
        JCZ   done
        JMP   round

done:   TFR   qz, qz
        STAT  infinity, zero
        INV   u, qz, t
        MUL   qx, qx, u
        MUL   qy, qy, u
        OUT   qx, qy
