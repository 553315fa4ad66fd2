// Matrix products on the vector kernels and the call's threads. Eigen's own are compiled for the
// baseline instruction set, and are several times slower.
#ifndef INTERPOLASSO_LINALG_PRODUCTS_H_
#define INTERPOLASSO_LINALG_PRODUCTS_H_

#include "interpolasso/base/runtime.h"
#include "interpolasso/base/tuning.h"
#include "interpolasso/base/types.h"
#include "interpolasso/kernels/kernels.h"

namespace interpolasso {

// Threads split rows and columns at multiples of every kernel's tile.
inline constexpr Index kSplitUnit = 24;

inline kernels::Columns columns_of(const BlockView& a) {
  return {a.data(), a.outerStride(), a.cols()};
}
inline kernels::Strided as_is(const BlockView& b) {
  return {b.data(), 1, b.outerStride(), b.cols()};
}
inline kernels::Strided transposed(const BlockView& b) {
  return {b.data(), b.outerStride(), 1, b.rows()};
}

inline double product_cost(double entries, Index width) {
  return entries * static_cast<double>(width + tuning::kReadCost);
}

// C += alpha A'B.
inline void add_cross(const kernels::Columns& a, const BlockView& b, double alpha, BlockSpan c,
                      Runtime& runtime) {
  const double cost = product_cost(static_cast<double>(b.rows() * a.count), b.cols());
  const auto cross =
      a.count >= tuning::kWideCross ? kernels::active().cross_wide : kernels::active().cross;
  runtime.split(a.count, kSplitUnit, cost, [&](Index begin, Index end) {
    cross(b.rows(), a.slice(begin, end), columns_of(b), alpha, c.data() + begin, c.outerStride());
  });
}

// C += alpha AB.
inline void add_product(const kernels::Columns& a, const kernels::Strided& b, double alpha,
                        BlockSpan c, Runtime& runtime) {
  const double cost = product_cost(static_cast<double>(c.rows() * a.count), b.columns);
  runtime.split(c.rows(), kSplitUnit, cost, [&](Index begin, Index end) {
    kernels::active().combine(end - begin, a.from_row(begin), b, alpha, c.data() + begin,
                              c.outerStride());
  });
}

inline Block product(const BlockView& a, const BlockView& b, Runtime& runtime) {
  Block result = Block::Zero(a.rows(), b.cols());
  add_product(columns_of(a), as_is(b), 1, result, runtime);
  return result;
}

inline Block cross(const BlockView& a, const BlockView& b, Runtime& runtime) {
  Block result = Block::Zero(a.cols(), b.cols());
  add_cross(columns_of(a), b, 1, result, runtime);
  return result;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_PRODUCTS_H_
