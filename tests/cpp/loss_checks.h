// What the tests of the losses share: inputs, and a check by finite differences.
#ifndef INTERPOLASSO_TESTS_LOSS_CHECKS_H_
#define INTERPOLASSO_TESTS_LOSS_CHECKS_H_

#include <cmath>
#include <vector>

#include "fixtures.h"
#include "interpolasso/model/losses/rowwise.h"

namespace interpolasso::lasso::tests {

inline Vector uniform(Index rows, double low, double high, unsigned seed) {
  std::mt19937 generator(seed);
  std::uniform_real_distribution<double> law(low, high);
  return Vector::NullaryExpr(rows, [&] { return law(generator); });
}

// Unequal, and 0 in every fifth row.
inline Vector gappy_weights(Index rows) {
  Vector weights = uniform(rows, 0.1, 2, 1);
  for (Index i = 0; i < rows; i += 5) weights[i] = 0;
  return weights / weights.sum();
}

inline double relative_error(double value, long double truth) {
  return value == truth ? 0 : static_cast<double>(std::abs(value / truth - 1));
}

struct Evaluation {
  Evaluation(const Loss& loss, const Block& eta) {
    // Spare rows make the strides differ from n and from each other.
    Block padded(eta.rows() + 3, eta.cols()), out(eta.rows() + 5, eta.cols());
    padded.topRows(eta.rows()) = eta;
    value = loss.evaluate(padded.topRows(eta.rows()), out.topRows(eta.rows()));
    residual = out.topRows(eta.rows());
  }

  double value;
  Block residual;
};

// A family of a single row.
inline Evaluation evaluate_row(const Family& family, const Block& eta) {
  return {*family(Vector::Ones(1)), eta};
}
inline Vector one(double value) { return Vector::Constant(1, value); }

inline void check_derivatives(const Family& family, Block eta, double curvature_error = 1e-6) {
  constexpr double kStep = 1e-6;
  const Vector weights = gappy_weights(eta.rows());
  const auto loss = family(weights);
  eta.row(0).setConstant(1e308);
  eta.row(5).setConstant(-kInfinity);
  eta.row(10).setConstant(std::nan(""));
  const Block direction = gaussian(eta.rows(), eta.cols(), 2);
  const Evaluation at(*loss, eta), up(*loss, eta + kStep * direction),
      down(*loss, eta - kStep * direction);
  REQUIRE(std::isfinite(at.value));
  REQUIRE(at.residual.allFinite());
  CHECK(at.residual.row(0).isZero(0));
  CHECK((down.value - up.value) / (2 * kStep) ==
        doctest::Approx(at.residual.cwiseProduct(direction).sum()).epsilon(1e-7));

  const auto curvature = loss->curvature(eta);
  Block change = Block::Zero(eta.rows(), eta.cols());
  for (Index k = 0; k < eta.cols(); ++k) {
    REQUIRE(curvature->diagonal(k, k).allFinite());
    CHECK(curvature->diagonal(k, k).minCoeff() >= 0);
    for (Index l = 0; l < eta.cols(); ++l) {
      Block column = direction.col(l);
      curvature->apply(k, l, column);
      CHECK((curvature->couples(k, l) || column.isZero(0)));
      change.col(k) += column;
    }
  }
  CHECK(largest((down.residual - up.residual) / (2 * kStep) - change) <=
        curvature_error * largest(change));

  eta.row(1).setConstant(std::nan(""));
  CHECK(Evaluation(*loss, eta).value == kInfinity);
}

}  // namespace interpolasso::lasso::tests

#endif  // INTERPOLASSO_TESTS_LOSS_CHECKS_H_
