// What an engine solves, on the design's scale: at each lambda,
//
//   minimise quadratic(beta) + lambda penalty(beta).
#ifndef INTERPOLASSO_MODEL_PROBLEM_H_
#define INTERPOLASSO_MODEL_PROBLEM_H_

#include <memory>
#include <utility>

#include "interpolasso/base/rounding.h"
#include "interpolasso/model/elastic_net.h"
#include "interpolasso/model/quadratic.h"

namespace interpolasso::lasso {

class Problem {
 public:
  Problem(std::shared_ptr<const Quadratic> smooth, std::shared_ptr<const ElasticNet> rough,
          double tolerance)
      : quadratic(std::move(smooth)),
        penalty(std::move(rough)),
        design(quadratic->design),
        y(quadratic->y),
        y_norm(quadratic->y_norm),
        tol(tolerance),
        has_ridge_((penalty->ridge.array() > 0).any()) {}

  // The plain Lasso.
  Problem(const Design& matrix, Response response, double tolerance)
      : Problem(std::make_shared<LeastSquares>(matrix, std::move(response)),
                std::make_shared<ElasticNet>(matrix.norm()), tolerance) {}

  Problem with(ElasticNet other) const {
    return with(quadratic, std::make_shared<ElasticNet>(std::move(other)));
  }
  Problem with(std::shared_ptr<const Quadratic> other) const {
    return with(std::move(other), penalty);
  }

  const ElasticNet& net() const { return *penalty; }
  bool has_ridge() const { return has_ridge_; }
  // How many coefficients can be off their kinks and limits in a solution that is unique.
  Index rank_bound() const { return has_ridge_ ? design.cols() : design.rank_bound(); }
  Runtime& runtime() const { return design.runtime(); }

  const std::shared_ptr<const Quadratic> quadratic;
  const std::shared_ptr<const ElasticNet> penalty;
  // The quadratic's.
  const Design& design;
  const Vector& y;
  const double y_norm;
  double tol;
  // Whether a dense factorisation of the design is allowed, to find its rank.
  bool may_factorise = true;

 private:
  Problem with(std::shared_ptr<const Quadratic> smooth,
               std::shared_ptr<const ElasticNet> rough) const {
    Problem changed(std::move(smooth), std::move(rough), tol);
    changed.may_factorise = may_factorise;
    return changed;
  }

  bool has_ridge_;
};

// No column's correlation with y can exceed its penalty at this lambda.
inline double largest_lambda(const Problem& problem) {
  return problem.y_norm *
         problem.design.norm().cwiseQuotient(problem.penalty->yardstick).maxCoeff();
}

// Below this, rounding in the residual begins to hide the penalty from the certificate.
inline double least_visible_lambda(const Problem& problem) {
  return rounding::kLeastVisibleLambda * largest_lambda(problem);
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_PROBLEM_H_
