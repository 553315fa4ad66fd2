// The SVD of the arrow M = diag(d) + e_0 z', where 0 = d_0 < d_1 < ... and no z_j is 0. Its squared
// singular values are the roots of the secular equation
//
//   f(x) = 1 + sum_j z_j^2 / (d_j^2 - x) = 0,
//
// one above each pole d_j^2. The right vector of root x is z / (d^2 - x), and the left one is M
// times that.
#ifndef INTERPOLASSO_LINALG_SECULAR_H_
#define INTERPOLASSO_LINALG_SECULAR_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/base/errors.h"
#include "interpolasso/base/rounding.h"
#include "interpolasso/base/runtime.h"
#include "interpolasso/base/tuning.h"
#include "interpolasso/base/types.h"

namespace interpolasso {

// M = left diag(values) right'.
struct Factors {
  Vector values;
  Block left, right;
};

namespace secular {

// The terms of f from the poles on one side of x, and their derivative.
struct Side {
  double value = 0, slope = 0;
};

inline Side sum_terms(const double* pole, const double* z, Index count, double x) {
  using Pair = Eigen::Array2d;
  Pair value = Pair::Zero(), slope = Pair::Zero();
  for (Index j = count % 2; j < count; j += 2) {
    const Pair ratio = Pair::Map(z + j) / (Pair::Map(pole + j) - x);
    value += ratio * Pair::Map(z + j);
    slope += ratio.square();
  }
  if (count % 2 == 0) return {value.sum(), slope.sum()};
  const double ratio = z[0] / (pole[0] - x);
  return {value.sum() + ratio * z[0], slope.sum() + ratio * ratio};
}

// The root in (0, gap) of constant - near / x + far / (gap - x).
inline double root_between(double constant, double near, double far, double gap) {
  const double sum = constant * gap + near + far, difference = sum - 2 * near;
  const double radical = std::sqrt(difference * difference + 4 * near * far);
  return sum > 0 ? 2 * near * gap / (sum + radical) : (sum - radical) / (2 * constant);
}

// Returns singular value i, and sets `pole` to d^2 less its square. The root is measured from the
// nearer pole, so that those differences keep all their digits. Each step replaces either side of f
// by a constant and its nearest pole.
inline double solve(const Vector& d, const Vector& z, Index i, Eigen::Ref<Vector> pole) {
  const Index above = d.size() - i - 1;
  Index origin = i;
  const auto measure_poles = [&] { pole = (d.array() - d[origin]) * (d.array() + d[origin]); };
  measure_poles();
  const double gap = above > 0 ? pole[i + 1] : 2 * z.squaredNorm();
  double x = gap / 2, low = 0, high = gap;
  for (int step = 0; step < rounding::kMostSecularSteps; ++step) {
    const Side left = sum_terms(pole.data(), z.data(), i + 1, x);
    const Side right = sum_terms(pole.data() + i + 1, z.data() + i + 1, above, x);
    const double f = 1 + left.value + right.value;
    if (step == 0 && above > 0 && f < 0) {
      origin = i + 1;
      measure_poles();
      x = -x;
      high = 0;
    }
    (f < 0 ? low : high) = x;
    const double back = x - pole[i], ahead = above > 0 ? pole[i + 1] - x : 0;
    const double constant = f + back * left.slope - ahead * right.slope;
    const double behind = back * back * left.slope, before = ahead * ahead * right.slope;
    const double next = above == 0    ? behind / constant
                        : origin == i ? root_between(constant, behind, before, gap)
                                      : -root_between(-constant, before, behind, gap);
    const bool inside = next > low && next < high;
    if (std::abs(f) <= rounding::kSecularError * (1 + right.value - left.value) ||
        std::min(std::abs(next - x), high - low) <= rounding::kSecularError * std::abs(x)) {
      if (inside) x = next;
      pole.array() -= x;
      return std::sqrt(d[origin] * d[origin] + x);
    }
    x = inside ? next : (low + high) / 2;
  }
  throw ConvergenceError("The decomposition of `x` did not converge.");
}

// The z for which the roots as computed are exact (Gu and Eisenstat). Only with it are the vectors
// of close roots orthogonal. Column i of `poles` is from solve().
inline Vector matching_row(const Vector& d, const Vector& z, const Block& poles, Runtime& runtime) {
  const Index size = d.size();
  Eigen::ArrayXd square = -poles.col(size - 1), apart(size);
  for (Index i = 0; i + 1 < size; ++i) {
    runtime.poll();
    const auto lower = d.head(i + 1).array(), upper = d.tail(size - i - 1).array();
    apart.head(i + 1) = (lower - d[i + 1]) * (lower + d[i + 1]);
    apart.tail(size - i - 1) = (upper - d[i]) * (upper + d[i]);
    square *= poles.col(i).array() / apart;
  }
  return square.sqrt() * z.array().sign();
}

}  // namespace secular

// The values rise.
inline Factors arrow_svd(const Vector& d, const Vector& z, bool with_left, Runtime& runtime) {
  const Index size = d.size();
  Factors svd{Vector(size), Block(size, with_left ? size : 0), Block(size, size)};
  runtime.split(size, 1, tuning::kSecularTermCost * static_cast<double>(size * size),
                [&](Index i, Index end) {
                  for (; i < end; ++i) svd.values[i] = secular::solve(d, z, i, svd.right.col(i));
                });
  const Vector row = secular::matching_row(d, z, svd.right, runtime);
  for (Index i = 0; i < size; ++i) {
    runtime.poll();
    auto right = svd.right.col(i);
    right = row.cwiseQuotient(right);
    if (with_left) {
      svd.left.col(i) = d.cwiseProduct(right);
      svd.left(0, i) = -1;
      svd.left.col(i) *= 1 / svd.left.col(i).norm();
    }
    right *= 1 / right.norm();
  }
  return svd;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_SECULAR_H_
