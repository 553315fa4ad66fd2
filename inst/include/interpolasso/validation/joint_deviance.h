// Deviances of a loss that is no sum over rows, such as Cox's, for each unit of the rows' weight.
#ifndef INTERPOLASSO_VALIDATION_JOINT_DEVIANCE_H_
#define INTERPOLASSO_VALIDATION_JOINT_DEVIANCE_H_

#include <memory>

#include "interpolasso/model/loss.h"
#include "interpolasso/validation/measure.h"

namespace interpolasso::validation {

// The deviance under weights of any sum.
class TotalDeviance {
 public:
  TotalDeviance(const lasso::Family& family, const Vector& weights) : weight_(weights.sum()) {
    if (weight_ > 0) loss_ = family(weights / weight_);
  }

  double weight() const { return weight_; }
  double operator()(const BlockView& eta) {
    residual_.resize(eta.rows(), eta.cols());
    return loss_ ? 2 * weight_ * loss_->evaluate(eta, residual_) : 0;
  }

 private:
  double weight_;
  std::shared_ptr<const lasso::Loss> loss_;
  Block residual_;
};

// The weights of all `count` rows, with 0 for those that are not among `rows`.
inline Vector weights_within(const WeightMap& weights, const Indices& rows, Index count) {
  Vector within = Vector::Zero(count);
  for (const Index i : rows) within[i] = weight_of(weights, i);
  return within;
}

// The deviance of the scored rows on their own.
inline Measure own_deviance(const lasso::Family& family, const WeightMap& weights, Index count) {
  const auto on_rows = [=](const Indices& rows) -> Scorer {
    TotalDeviance own(family, weights_within(weights, rows, count));
    return [own](const BlockView& eta) mutable {
      return own.weight() > 0 ? Score{own.weight(), own(eta) / own.weight(), 0} : Score();
    };
  };
  return {Reach::kAllRows, on_rows};
}

// What the scored rows add to the deviance of the others, after Verweij and van Houwelingen. It
// uses whole risk sets, and so serves folds with few events.
inline Measure added_deviance(const lasso::Family& family, const WeightMap& weights, Index count) {
  const auto on_rows = [=](const Indices& rows) -> Scorer {
    const Vector whole = weights_within(weights, index_range(count), count);
    const Vector own = weights_within(weights, rows, count);
    return [all = TotalDeviance(family, whole), others = TotalDeviance(family, whole - own),
            weight = own.sum()](const BlockView& eta) mutable {
      return weight > 0 ? Score{weight, (all(eta) - others(eta)) / weight, 0} : Score();
    };
  };
  return {Reach::kAllRows, on_rows};
}

}  // namespace interpolasso::validation

#endif  // INTERPOLASSO_VALIDATION_JOINT_DEVIANCE_H_
