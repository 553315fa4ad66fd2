// Seeded data, and optimality conditions in plain Eigen.
#ifndef INTERPOLASSO_TESTS_FIXTURES_H_
#define INTERPOLASSO_TESTS_FIXTURES_H_

#include <doctest/doctest.h>

#include <Eigen/Dense>
#include <algorithm>
#include <random>

#include "interpolasso/path/path.h"

namespace interpolasso::lasso::tests {

inline Block gaussian(Index rows, Index cols, unsigned seed) {
  std::mt19937 generator(seed);
  std::normal_distribution<double> normal;
  return Block::NullaryExpr(rows, cols, [&] { return normal(generator); });
}

inline double largest(const BlockView& values) { return values.lpNorm<Eigen::Infinity>(); }

template <typename Check>
void for_each_kernel(const Check& check) {
  const kernels::Table before = kernels::active();
  for (const kernels::Table& table : kernels::available()) {
    CAPTURE(doctest::String(table.name));
    kernels::active() = table;
    check();
  }
  kernels::active() = before;
}

// Correlated columns with unequal means and spreads, of which the first five have signal.
struct Regression {
  Regression(Index rows, Index cols, unsigned seed)
      : x((gaussian(rows, cols, seed).colwise() + 0.5 * gaussian(rows, 1, seed + 1).col(0)) *
          Vector::LinSpaced(cols, 0.5, 3).asDiagonal()),
        y(x.leftCols(5).rowwise().sum() + gaussian(rows, 1, seed + 2)),
        matrix(x.data(), rows, cols),
        design(matrix, {true, true}, {}, runtime),
        a((x.rowwise() - x.colwise().mean()).colwise().normalized()),
        b((y.array() - y.mean()) / std::sqrt(static_cast<double>(rows))) {}

  Problem problem(double alpha) const {
    LassoOptions options;
    options.alpha = alpha;
    return make_problem(design, y, options);
  }

  Block x;
  Vector y;
  DenseMatrix matrix;
  Runtime runtime;
  Design design;
  // The standardised columns and the centred response, computed without the design.
  Block a;
  Vector b;
};

// The largest violation over lambda, for the penalty l1 |beta| + l2 beta^2 / 2.
inline double net_error(const Vector& correlation, const Vector& beta, double lambda, double l1,
                        double l2) {
  double worst = 0;
  for (Index j = 0; j < beta.size(); ++j) {
    const double pull = correlation[j] / lambda - l2 * beta[j];
    worst = std::max(
        worst, beta[j] == 0 ? std::abs(pull) - l1 : std::abs(pull - std::copysign(l1, beta[j])));
  }
  return worst;
}

}  // namespace interpolasso::lasso::tests

#endif  // INTERPOLASSO_TESTS_FIXTURES_H_
