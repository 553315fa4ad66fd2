// From a fit's options to its design and its problem.
#ifndef INTERPOLASSO_PATH_SETUP_H_
#define INTERPOLASSO_PATH_SETUP_H_

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <utility>

#include "interpolasso/model/problem.h"
#include "interpolasso/path/options.h"

namespace interpolasso::lasso {

inline void check_options(const LassoOptions& options, Index rows, Index cols, Index y_size,
                          Index predictors = 1) {
  const auto require = [](bool holds, const char* message) {
    if (!holds) throw InputError(message);
  };
  const auto fits = [cols](const Vector& values) {
    return values.size() == 0 || values.size() == cols;
  };
  require(y_size == rows, "`y` needs one value for each row of `x`.");
  require(options.alpha >= 0 && options.alpha <= 1, "`alpha` must lie in [0, 1].");
  require(options.tol > 0, "`tol` must be positive.");
  require(options.nlambda >= 1, "`nlambda` must be at least 1.");
  require(options.lambda_min_ratio < 1, "`lambda.min.ratio` must be below 1.");
  const Vector& lambda = options.lambda;
  require(lambda.allFinite() && (lambda.array() >= 0).all() &&
              std::is_sorted(lambda.data(), lambda.data() + lambda.size(), std::greater<>()),
          "`lambda` must be finite, at least 0 and in decreasing order.");
  require(fits(options.penalty_factor) && (options.penalty_factor.array() >= 0).all(),
          "`penalty.factor` needs a value of at least 0 for each column.");
  require(fits(options.lower_limits) && (options.lower_limits.array() <= 0).all(),
          "`lower.limits` needs a value of at most 0 for each column.");
  require(fits(options.upper_limits) && (options.upper_limits.array() >= 0).all(),
          "`upper.limits` needs a value of at least 0 for each column.");
  const SparseVector& start = options.start.beta;
  require(start.index.size() == start.value.size() &&
              std::all_of(start.index.begin(), start.index.end(),
                          [&](Index j) { return j >= 0 && j < cols * predictors; }),
          "The warm start does not fit `x`.");
}

// As in glmnet, the factors sum to p once each infinite one is reset to 1.
inline Vector rescaled_penalty_factor(const LassoOptions& options, Index cols) {
  if (options.penalty_factor.size() == 0) return Vector::Ones(cols);
  Vector factor = options.penalty_factor.unaryExpr(
      [](double value) { return std::isinf(value) ? 1.0 : value; });
  const double largest = factor.maxCoeff();
  if (largest == 0) throw InputError("`penalty.factor` must not be 0 for every column.");
  if ((factor.array() > 0 && factor.array() / largest < kSmallestScale).any()) {
    throw LimitError("The positive values of `penalty.factor` must be within a factor of 1e60.");
  }
  // Dividing by a power of two changes no digit, and keeps the sum finite.
  factor /= std::exp2(std::ilogb(largest));
  return factor * (static_cast<double>(cols) / factor.sum());
}

inline double given_or(const Vector& values, Index j, double otherwise) {
  return values.size() == 0 ? otherwise : values[j];
}

// Limits can bind a constant column, so it stays among the others.
inline Design make_design(const Matrix& x, const LassoOptions& options, Runtime& runtime,
                          bool always_centres = false) {
  ColumnRules rules{std::vector<char>(x.cols()), true};
  for (Index j = 0; j < x.cols(); ++j) {
    rules.left_out[j] = static_cast<char>(std::isinf(given_or(options.penalty_factor, j, 1)) ||
                                          given_or(options.lower_limits, j, -1) ==
                                              given_or(options.upper_limits, j, 1));
  }
  return {x,
          {options.standardize, options.intercept || always_centres},
          options.weights,
          runtime,
          rules};
}

// The v_j by which each column's penalty is multiplied.
inline Vector penalty_factors(const Design& design, const LassoOptions& options) {
  Vector factor = rescaled_penalty_factor(options, design.cols());
  for (const Index j : design.free_constants()) factor[j] = 0;
  return factor;
}

// `y_norm` is glmnet's s_y.
inline ElasticNet make_penalty(const Design& design, const LassoOptions& options, double y_norm) {
  ElasticNet net(design.norm());
  const Vector factor = penalty_factors(design, options);
  double least = kInfinity;
  for (Index j = 0; j < design.cols(); ++j) {
    Interval limits{0, 0};
    if (!net.is_excluded(j)) {
      if (factor[j] > 0) least = std::min(least, factor[j]);
      limits = {given_or(options.lower_limits, j, -kInfinity) / design.factor()[j],
                given_or(options.upper_limits, j, kInfinity) / design.factor()[j]};
    }
    net.set_column(j, options.alpha * factor[j], limits);
  }
  net.yardstick = (factor.array() > 0).select(factor, std::isinf(least) ? 1 : least);
  if (y_norm > 0) net.ridge = factor * ((1 - options.alpha) / y_norm);
  return net;
}

inline Problem make_problem(const Design& design, const VectorView& y,
                            const LassoOptions& options) {
  const auto squares = std::make_shared<LeastSquares>(design, design.response(y));
  Problem problem(squares,
                  std::make_shared<ElasticNet>(make_penalty(design, options, squares->y_norm)),
                  options.tol);
  problem.may_factorise = options.may_factorise;
  return problem;
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_SETUP_H_
