// Cox's negative log partial likelihood, less that of the saturated model. A row's risk is
// w_i exp(eta_i). At a time t, the rows that fail have the risk D_t, the weight W_t and the mean
// weight m_t, and the others at risk have the risk O_t. The loss is
//
//   sum_t sum_{e fails at t} (m_t log(1 + O_t / (c_e D_t)) + w_e (log(D_t / W_t) - eta_e)).
//
// Breslow's rule has c_e = 1. Efron's has 1/d, 2/d, ..., 1 for d tied events. The second term is 0
// for a lone event.
#ifndef INTERPOLASSO_MODEL_LOSSES_COX_H_
#define INTERPOLASSO_MODEL_LOSSES_COX_H_

#include <memory>

#include "interpolasso/model/losses/cox_curvature.h"

namespace interpolasso::lasso {

class CoxLoss : public Loss {
 public:
  CoxLoss(const std::shared_ptr<const Timeline>& timeline, const Vector& weights, Ties ties)
      : sets_(*timeline, weights, ties) {}

  Index rows() const override { return sets_.rows(); }

  double evaluate(const BlockView& eta, BlockSpan residual) const override {
    if (plain_.sum_risks(sets_, eta.data()))
      return plain_.evaluate(sets_, eta.data(), residual.data());
    if (!wide_.sum_risks(sets_, eta.data())) return kInfinity;
    return infinite_if_nan(wide_.evaluate(sets_, eta.data(), residual.data()));
  }

  std::unique_ptr<Curvature> curvature(const BlockView& eta) const override {
    if (plain_.sum_risks(sets_, eta.data())) return std::make_unique<CoxCurvature>(sets_, plain_);
    if (!wide_.sum_risks(sets_, eta.data()))
      throw InputError("The linear predictor is not finite.");
    return std::make_unique<CoxCurvature>(sets_, wide_);
  }

  Vector first_intercepts(const BlockView& /*offset*/) const override { return Vector::Zero(1); }
  bool has_intercept() const override { return false; }
  std::optional<std::vector<Order>> receding_orders() const override { return sets_.orders(); }
  double hidden_term() const override { return 1; }

 private:
  RiskSets sets_;
  mutable CoxSums<double> plain_;
  mutable CoxSums<LogNumber> wide_;
};

// For example cox_family({time, status}).
inline Family cox_family(const Survival& y, Ties ties = Ties::kEfron) {
  return family_of<CoxLoss>(Timeline(y), ties);
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_LOSSES_COX_H_
