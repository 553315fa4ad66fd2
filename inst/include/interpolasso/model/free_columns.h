// Takes the columns with no penalty and no limits out of a least-squares problem. The residual is
// orthogonal to them, so the other coefficients solve the problem that is projected off their span,
// and these then fit what is left.
#ifndef INTERPOLASSO_MODEL_FREE_COLUMNS_H_
#define INTERPOLASSO_MODEL_FREE_COLUMNS_H_

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/linalg/updated_qr.h"
#include "interpolasso/model/certificate.h"

namespace interpolasso::lasso {

inline bool is_unlimited(const ElasticNet& net, Index j) {
  return std::isinf(net.lower[j]) && std::isinf(net.upper[j]);
}

inline Indices free_columns(const ElasticNet& net) {
  Indices columns;
  for (Index j = 0; j < net.weight.size(); ++j) {
    if (net.is_unpenalised(j) && is_unlimited(net, j)) columns.push_back(j);
  }
  return columns;
}

class FreeColumns {
 public:
  // The quadratic must be least squares if any column is free.
  explicit FreeColumns(const Problem& problem)
      : FreeColumns(problem, free_columns(problem.net())) {}

  void project(BlockSpan vectors) const {
    for (Index k = 0; qr_.size() > 0 && k < vectors.cols(); ++k) {
      qr_.add_combination(qr_.coordinates(vectors.col(k)), -1, vectors.col(k));
    }
  }

  // Gives solutions of the rest their free coefficients, and returns their residuals.
  Block complete(std::vector<Solution>& solutions) const {
    Block residuals(rest.y.size(), size_of(solutions));
    compute_residuals(rest, solutions, residuals);
    for (Index k = 0; qr_.size() > 0 && k < residuals.cols(); ++k) {
      const Vector own = qr_.solve(qr_.coordinates(residuals.col(k)));
      rest.design.add_product(independent_, own, -1, residuals.col(k));
      Vector beta = to_dense(solutions[k].beta, rest.design.cols());
      for (Index i = 0; i < own.size(); ++i) beta[independent_[i]] = own[i];
      solutions[k].beta = nonzeros(beta);
    }
    return residuals;
  }

  // The problem with the free columns excluded. Its columns and response await project().
  const Problem rest;

 private:
  FreeColumns(const Problem& problem, const Indices& columns)
      : rest(without(problem, columns)),
        qr_(problem.design.rows(), size_of(columns), "The unpenalised columns", problem.runtime()) {
    Vector column(columns.empty() ? 0 : problem.design.rows());
    for (const Index j : columns) {
      problem.design.copy_columns({j}, column);
      // Gram-Schmidt twice keeps Q orthogonal to rounding.
      Vector inside = qr_.project_out(column);
      inside += qr_.project_out(column);
      const bool is_independent =
          column.norm() > rounding::kLeastFreeLength * problem.design.norm()[j];
      if (!is_independent || qr_.size() == qr_.most()) continue;
      qr_.append(inside, column);
      independent_.push_back(j);
    }
  }

  static Problem without(const Problem& problem, const Indices& columns) {
    if (columns.empty()) return problem;
    ElasticNet net = problem.net();
    for (const Index j : columns) net.exclude(j);
    return problem.with(std::move(net));
  }

  UpdatedQr qr_;
  Indices independent_;
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_FREE_COLUMNS_H_
