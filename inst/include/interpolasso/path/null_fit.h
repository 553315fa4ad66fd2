// The fit of the offset and the intercepts alone, from which every path of a family starts.
#ifndef INTERPOLASSO_PATH_NULL_FIT_H_
#define INTERPOLASSO_PATH_NULL_FIT_H_

#include <cmath>

#include "interpolasso/path/model_setup.h"
#include "interpolasso/path/newton.h"

namespace interpolasso::lasso {

class NullFit {
 public:
  explicit NullFit(const ModelSetup& setup) : setup_(setup) {
    newton::Model model = setup.null_model();
    beta_ = setup.loss->first_intercepts(model.offset).head(setup.intercepts());
    measure(model);
    set_units(model);
    newton::fit_unpenalised(model, setup.options.tol, "The fit of the intercept alone", beta_);
    measure(model);
  }

  double loss() const { return loss_; }
  // The s_y of the ridge term.
  double spread() const {
    return setup_.options.scales_ridge && loss_ > 0 ? std::sqrt(2 * loss_) : 1;
  }

  void set_units(newton::Model& model) const {
    model.null_size = size_;
    model.null_curvature = curvature_;
  }

  // As coefficients of a larger model.
  Vector beta(const newton::Model& model) const {
    Vector all = Vector::Zero(model.size());
    all.head(beta_.size()) = beta_;
    return all;
  }

 private:
  void measure(const newton::Model& model) {
    const Block eta = newton::Selected(model, index_range(beta_.size())).predict(beta_);
    Block residual(eta.rows(), eta.cols());
    loss_ = model.loss.evaluate(eta, residual);
    if (!std::isfinite(loss_)) {
      throw InputError(
          "The family's loss is not finite without coefficients, so the path has no start. Fit an "
          "intercept, or check the link and the `offset`.");
    }
    size_ = model.size_of_residual(residual);
    curvature_ = model.mean_curvature(*model.loss.curvature(eta));
  }

  const ModelSetup& setup_;
  Vector beta_;
  double loss_ = 0, size_ = 0, curvature_ = 0;
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_NULL_FIT_H_
