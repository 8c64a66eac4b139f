// Sums of points, on the core if it can add. In software, their time depends on the points.
#include "bincurve_private.h"

static bincurve_result add_in_software(const curve_table *curve, affine *sum, const affine *term) {
  affine p, q;
  element slope;
  in_software_basis(curve, &p, sum);
  in_software_basis(curve, &q, term);
  element dx, dy;
  copy(dx, p.x);
  xor_into(dx, q.x);
  copy(dy, p.y);
  xor_into(dy, q.y);
  if (!is_zero(dx)) {
    field_divide_public(curve, slope, dy, dx);
  } else if (is_equal(dy, p.x)) {
    return BINCURVE_INFINITY;
  } else {
    field_divide_public(curve, slope, p.y, p.x);
    xor_into(slope, p.x);
  }
  // x = slope^2 + slope + dx + a, and y = slope (x1 + x) + x + y1.
  field_square(curve, sum->x, slope);
  xor_into(sum->x, slope);
  xor_into(sum->x, dx);
  xor_into(sum->x, curve->a);
  xor_into(p.x, sum->x);
  field_product(curve, sum->y, slope, p.x);
  xor_into(sum->y, sum->x);
  xor_into(sum->y, p.y);
  convert(curve, curve->from_software, sum->x);
  convert(curve, curve->from_software, sum->y);
  return BINCURVE_OK;
}

// p += q, for points of the curve.
static bincurve_result add_points(const bincurve_device *device, affine *p, const affine *q) {
  request asked;
  set_request(&asked, BINCURVE_COMMAND_ADD, NULL);
  asked.x = p->x;
  asked.y = p->y;
  asked.x2 = q->x;
  asked.y2 = q->y;
  return CAN(ADD) ? run(device, &asked, p->x, p->y) : add_in_software(curve_of(device), p, q);
}

bincurve_result multiple_plus_point(const bincurve_device *device, const element k, affine *p,
                                 const affine *q) {
  const bincurve_result result = multiply_public(device, k, p, p);
  if (result != BINCURVE_INFINITY) return result == BINCURVE_OK ? add_points(device, p, q) : result;
  copy(p->x, q->x);
  copy(p->y, q->y);
  return BINCURVE_OK;
}

bincurve_result sum_of_multiples(const bincurve_device *device, const element k, affine *p,
                                 const element j) {
  affine from_base;
  const bincurve_result result = multiply_public(device, j, NULL, &from_base);
  if (result == BINCURVE_INFINITY) return multiply_public(device, k, p, p);
  return result == BINCURVE_OK ? multiple_plus_point(device, k, p, &from_base) : result;
}

static bincurve_result decode_on_curve(const bincurve_device *device, affine *p,
                                       const uint8_t *point, size_t size) {
  TRY(decode(device, p, point, size));
  return CAN(ADD) || is_on_curve(curve_of(device), p) ? BINCURVE_OK : BINCURVE_INVALID_POINT;
}

bincurve_result bincurve_add(const bincurve_device *device, const uint8_t *point, size_t point_size,
                             const uint8_t *point2, size_t point2_size, uint8_t *out_point) {
  affine p, q;
  bincurve_result result = decode_on_curve(device, &p, point, point_size);
  if (result == BINCURVE_OK) result = decode_on_curve(device, &q, point2, point2_size);
  if (result == BINCURVE_OK) result = add_points(device, &p, &q);
  return encode(device, result, &p, out_point);
}
