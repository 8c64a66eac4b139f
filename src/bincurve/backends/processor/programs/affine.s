; Affine double-and-add (Leong and Leung), with the cases that make it right on every input.
; Its time depends on the key. Each jump on a secret skips work, so k = 2^m - 1 takes longest.

.reg x      r0
.reg y      r1
.reg qx     r2      ; the running point Q
.reg qy     r3
.reg finite r4      ; zero while Q is infinity
.reg rx     r5      ; what is being added to Q: Q itself, or P
.reg ry     r6
.reg adding r7      ; zero during the doubling
.reg dx     r8
.reg top    r9
.reg bottom r10
.reg slope  r11
.reg t      r12
.reg a      r13
.reg rounds r14     ; a one for each round to come

; P is on the curve if y(y + x) + x^2 (x + a) + b = 0.
        CONST a, a
        XOR   t, y, x
        MUL   top, t, y
        XOR   t, x, a
        ROTL  dx, x
        MUL   t, t, dx
        XOR   top, top, t
        CONST t, b
        XOR   t, t, top
        STAT  invalid, nonzero
        CONST rounds, one

round:  XOR   adding, adding, adding
        TFR   finite, finite
        JCZ   doubled
        TFR   rx, qx
        TFR   ry, qy

; Q = Q + R. The slope is (y1 + y2) / (x1 + x2), or (x^2 + y) / x where the points are equal.
sum:    ROTL  t, qx
        XOR   t, t, qy
        XOR   slope, qy, ry
        XOR   dx, qx, rx
        SELC  top, t, slope
        TFR   dx, dx
        SELC  bottom, qx, dx
        XOR   t, slope, qx  ; R = -Q just when dx and this are both zero
        TFR   dx, dx
        SELC  finite, t, dx
        JCZ   summed
        INV   slope, bottom, t
        MUL   slope, slope, top
        ROTL  t, slope
        XOR   t, t, slope
        XOR   t, t, dx
        XOR   t, t, a
        XOR   qx, qx, t
        MUL   slope, slope, qx
        TFR   qx, t
        XOR   qy, qy, t
        XOR   qy, qy, slope
summed: TFR   adding, adding
        JCZ   doubled
        JMP   next

doubled:
        ROTL  k, k
        JKZ   next
        TFR   adding, rounds
        TFR   rx, x
        TFR   ry, y
        TFR   finite, finite
        JCZ   first
        JMP   sum
first:  TFR   qx, x
        TFR   qy, y
        TFR   finite, rounds

next:   SHFR  rounds, rounds
        JCZ   done
        JMP   round

done:   TFR   finite, finite
        STAT  infinity, zero
        OUT   qx, qy
