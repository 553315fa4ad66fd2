// The problem on the design's scale:
//
//   minimise |y - A beta|^2 / 2 + lambda sum_j (weight_j |beta_j| + ridge_j beta_j^2 / 2)
//   subject to lower <= beta <= upper.
#ifndef INTERPOLASSO_MODEL_PROBLEM_H_
#define INTERPOLASSO_MODEL_PROBLEM_H_

#include <algorithm>
#include <cmath>
#include <utility>

#include "interpolasso/design/design.h"
#include "interpolasso/path/options.h"

namespace interpolasso::lasso {

struct Interval {
  double low, high;

  double distance(double value) const { return std::max({value - high, low - value, 0.0}); }
};

// Calls visit(i), in order, wherever value[i] is outside scale [low[i], high[i]].
template <typename Visit>
void for_each_outside(Index count, const double* value, double scale, const double* low,
                      const double* high, const Visit& visit) {
  constexpr Index kStretch = 512;
  Index found[kStretch];
  for (Index first = 0; first < count; first += kStretch) {
    const Index hits = kernels::active().outside(std::min(kStretch, count - first), value + first,
                                                 scale, low + first, high + first, found);
    for (Index k = 0; k < hits; ++k) visit(first + found[k]);
  }
}

class Problem {
 public:
  // The plain Lasso.
  Problem(const Design& matrix, Response response, double tolerance)
      : design(matrix),
        y(std::move(response.values)),
        y_centre(response.centre),
        y_norm(y.norm()),
        tol(tolerance),
        weight(Vector::Ones(matrix.cols())),
        lower(Vector::Constant(matrix.cols(), -kInfinity)),
        upper(-lower),
        rise(weight),
        fall(-weight),
        yardstick(weight) {
    for (Index j = 0; j < design.cols(); ++j) {
      if (design.norm()[j] == 0) exclude(j);
    }
  }

  void set_column(Index j, double l1_weight, Interval limits) {
    weight[j] = l1_weight;
    lower[j] = limits.low;
    upper[j] = limits.high;
    rise[j] = limits.high > 0 ? l1_weight : kInfinity;
    fall[j] = limits.low < 0 ? -l1_weight : -kInfinity;
  }
  // Gives each column the l1 term, limits and yardstick of one of another problem's `columns`.
  void copy_columns(const Problem& other, const Indices& columns) {
    for (Index k = 0; k < size_of(columns); ++k) {
      const Index j = columns[k];
      set_column(k, other.weight[j], {other.lower[j], other.upper[j]});
    }
    yardstick = pick(other.yardstick, columns);
  }
  void exclude(Index j) { set_column(j, weight[j], {0, 0}); }
  bool is_excluded(Index j) const { return lower[j] == upper[j]; }
  bool has_ridge() const { return ridge.size() > 0; }

  // The subdifferential of weight_j |beta| and the limits. At an optimum it holds A_j'r / lambda.
  Interval slopes(Index j, double beta) const {
    return {beta <= lower[j] ? -kInfinity : (beta > 0 ? weight[j] : -weight[j]),
            beta >= upper[j] ? kInfinity : (beta < 0 ? -weight[j] : weight[j])};
  }

  // The stretch on which the penalty stays linear as beta starts to rise or to fall.
  Interval piece(Index j, double beta, bool rising) const {
    if (weight[j] == 0) return {lower[j], upper[j]};
    const bool positive = beta > 0 || (beta == 0 && rising);
    return positive ? Interval{0, upper[j]} : Interval{lower[j], 0};
  }

  const Design& design;
  Vector y;
  double y_centre, y_norm, tol;
  // As in LassoOptions.
  bool may_factorise = true;
  // Empty without a ridge term.
  Vector ridge;
  // Change these through set_column(). A zero coefficient is optimal while A_j'r / lambda lies in
  // [fall_j, rise_j].
  Vector weight, lower, upper, rise, fall;
  // A column's violation is measured against lambda times this: its penalty factor, or where that
  // is 0 the smallest positive one.
  Vector yardstick;
};

// No column's correlation with y can exceed its penalty at this lambda.
inline double largest_lambda(const Problem& problem) {
  return problem.y_norm * problem.design.norm().cwiseQuotient(problem.yardstick).maxCoeff();
}

// Below this, rounding in the residual begins to hide the penalty from the certificate.
inline double least_visible_lambda(const Problem& problem) {
  return 1e-9 * largest_lambda(problem);
}

inline void check_options(const LassoOptions& options, Index rows, Index cols, Index y_size) {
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
                          [cols](Index j) { return j >= 0 && j < cols; }),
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
inline Design make_design(const Matrix& x, const LassoOptions& options, Runtime& runtime) {
  ColumnRules rules{std::vector<char>(x.cols()), true};
  for (Index j = 0; j < x.cols(); ++j) {
    rules.left_out[j] = static_cast<char>(std::isinf(given_or(options.penalty_factor, j, 1)) ||
                                          given_or(options.lower_limits, j, -1) ==
                                              given_or(options.upper_limits, j, 1));
  }
  return {x, {options.standardize, options.intercept}, options.weights, runtime, rules};
}

// The v_j by which each column's penalty is multiplied.
inline Vector penalty_factors(const Design& design, const LassoOptions& options) {
  Vector factor = rescaled_penalty_factor(options, design.cols());
  for (const Index j : design.free_constants()) factor[j] = 0;
  return factor;
}

inline Problem make_problem(const Design& design, const VectorView& y,
                            const LassoOptions& options) {
  Problem problem(design, design.response(y), options.tol);
  problem.may_factorise = options.may_factorise;
  const Vector factor = penalty_factors(design, options);
  double least = kInfinity;
  for (Index j = 0; j < design.cols(); ++j) {
    Interval limits{0, 0};
    if (!problem.is_excluded(j)) {
      if (factor[j] > 0) least = std::min(least, factor[j]);
      limits = {given_or(options.lower_limits, j, -kInfinity) / design.factor()[j],
                given_or(options.upper_limits, j, kInfinity) / design.factor()[j]};
    }
    problem.set_column(j, options.alpha * factor[j], limits);
  }
  problem.yardstick = (factor.array() > 0).select(factor, std::isinf(least) ? 1 : least);
  if (options.alpha < 1 && problem.y_norm > 0) {
    problem.ridge = factor * ((1 - options.alpha) / problem.y_norm);
  }
  return problem;
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_PROBLEM_H_
