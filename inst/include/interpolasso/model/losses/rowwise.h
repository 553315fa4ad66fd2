// What the losses sum_i w_i loss(y_i, eta_i) have in common.
#ifndef INTERPOLASSO_MODEL_LOSSES_ROWWISE_H_
#define INTERPOLASSO_MODEL_LOSSES_ROWWISE_H_

#include <cmath>
#include <memory>
#include <utility>

#include "interpolasso/base/errors.h"
#include "interpolasso/kernels/kernels.h"
#include "interpolasso/model/loss.h"

namespace interpolasso::lasso {

// A response, and those logarithms that its kernel reads. All losses of a family share one.
struct Observations {
  Block y, log_y, log_rest;
};
using SharedObservations = std::shared_ptr<const Observations>;

inline void require_response(bool is_valid, const char* message) {
  if (!is_valid) throw InputError(message);
}

inline Observations finite_response(const BlockView& y) {
  require_response(y.size() > 0 && y.allFinite(), "`y` must have values, and only finite ones.");
  return {y, {}, {}};
}

inline bool is_binary(const BlockView& y) { return (y.array() == 0 || y.array() == 1).all(); }

// The logarithms, with 0 for that of 0.
inline Block logs_or_zeros(const BlockView& y) {
  return y.unaryExpr([](double value) { return value > 0 ? std::log(value) : 0; });
}

inline Block logs_of_rest(const BlockView& y) {
  return y.unaryExpr([](double value) { return value < 1 ? std::log1p(-value) : 0; });
}

// The family whose losses are L(response, weights, settings...).
template <typename L, typename Data, typename... Settings>
Family family_of(Data response, const Settings&... settings) {
  return [shared = std::make_shared<const Data>(std::move(response)),
          settings...](const Vector& weights) -> std::unique_ptr<Loss> {
    return std::make_unique<L>(shared, weights, settings...);
  };
}

inline const Vector& checked_weights(const Vector& weights, Index rows) {
  if (weights.size() != rows) throw InputError("`y` and the weights must have the same rows.");
  return weights;
}

inline double even_weight(const Vector& weights) {
  const double heaviest = weights.maxCoeff();
  return (weights.array() == 0 || weights.array() == heaviest).all() ? heaviest : 0;
}

// Zero in the rows of weight 0, even where the values are not finite.
inline Vector weighted(const Vector& weights, const VectorView& values) {
  return (weights.array() > 0).select(weights.cwiseProduct(values), 0);
}

// The largest value in a row that has weight.
inline double largest_weighted(const Vector& weights, const VectorView& values) {
  return (weights.array() > 0).select(values, -kInfinity).maxCoeff();
}

inline Vector exponentials(Vector x) {
  kernels::active().losses.exp(x.size(), x.data(), 0, x.data());
  return x;
}

inline double infinite_if_nan(double value) { return std::isnan(value) ? kInfinity : value; }

// The same diagonal block for each predictor, and none between them.
class DiagonalCurvature : public Curvature {
 public:
  explicit DiagonalCurvature(Vector entries) : entries_(std::move(entries)) {}

  Vector diagonal(Index k, Index l) const override {
    if (k == l) return entries_;
    return Vector::Zero(entries_.size());
  }
  void apply(Index k, Index l, BlockSpan columns) const override {
    if (k == l) {
      columns.array().colwise() *= entries_.array();
    } else {
      columns.setZero();
    }
  }

 private:
  Vector entries_;
};

class RowwiseLoss : public Loss {
 public:
  RowwiseLoss(SharedObservations response, const Vector& weights)
      : response_(std::move(response)),
        weights_(checked_weights(weights, y().rows())),
        even_weight_(even_weight(weights)) {}

  Index rows() const override { return y().rows(); }
  Index predictors() const override { return y().cols(); }

 protected:
  const Block& y() const { return response_->y; }
  const Vector& weights() const { return weights_; }

  // An empty block's data are null.
  kernels::Responses responses() const {
    return {rows(),
            weights_.data(),
            y().data(),
            response_->log_y.data(),
            response_->log_rest.data(),
            even_weight_};
  }

  double mean(const VectorView& values) const { return weighted(weights_, values).sum(); }

  // Finite even for a mean of 0, where no intercept is the best.
  double log_mean(const VectorView& values) const {
    const double average = mean(values);
    return std::log(average > 0 ? average : kEpsilon);
  }

  double mean_offset(const BlockView& offset, Index k = 0) const {
    return offset.size() > 0 ? mean(offset.col(k)) : 0;
  }

  // Whether all responses that count are strictly between these bounds.
  bool is_between(double low, double high) const {
    return (weights_.array() == 0 || (y().array() > low && y().array() < high).rowwise().all())
        .all();
  }

  // The orders of a loss that grows without bound as eta rises unless y is `top`, and as it falls
  // unless y is 0.
  std::vector<Order> orders_below(double top) const {
    std::vector<Order> orders;
    for (Index i = 0; i < rows(); ++i) {
      if (weights_[i] > 0 && y()(i, 0) > 0) orders.push_back({i, Order::kZero});
      if (weights_[i] > 0 && y()(i, 0) < top) orders.push_back({Order::kZero, i});
    }
    return orders;
  }

  // From the curvatures of the rows' unweighted losses.
  std::unique_ptr<Curvature> diagonal_curvature(const VectorView& entries) const {
    return std::make_unique<DiagonalCurvature>(weighted(weights_, entries));
  }

 private:
  SharedObservations response_;
  Vector weights_;
  double even_weight_;
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_LOSSES_ROWWISE_H_
