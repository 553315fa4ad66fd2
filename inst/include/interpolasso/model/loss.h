// A loss of the linear predictor eta = offset + a0 + X beta, which has a row for each row of X and
// a column for each of K classes or responses. A loss holds its response and its rows' weights,
// which sum to 1. A row of weight 0 counts for nothing, whatever its eta.
#ifndef INTERPOLASSO_MODEL_LOSS_H_
#define INTERPOLASSO_MODEL_LOSS_H_

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "interpolasso/base/types.h"

namespace interpolasso::lasso {

// The Hessian in eta at one point, or a stand-in such as Fisher's information, which takes more
// steps. It has an n x n block W_kl for each pair of columns of eta, and no negative eigenvalue.
class Curvature {
 public:
  virtual ~Curvature() = default;

  // Whether W_kl can differ from 0.
  virtual bool couples(Index k, Index l) const { return k == l; }
  // The diagonal of W_kl. Where W_kl has other entries, a bound from above will do.
  virtual Vector diagonal(Index k, Index l) const = 0;
  // The b_k for which that diagonal is -b_k b_l wherever k != l, with b at least 0. It is empty if
  // there is none.
  virtual Vector coupling(Index /*k*/) const { return {}; }
  // Whether every W_kl is diagonal. If not, apply() must be overridden.
  virtual bool is_rowwise() const { return true; }
  // columns <- W_kl columns.
  virtual void apply(Index k, Index l, BlockSpan columns) const {
    columns.array().colwise() *= diagonal(k, l).array();
  }
};

// The condition d[high] >= d[low] on a direction d of eta, whose entries count down the columns.
struct Order {
  // It stands for the number 0.
  static constexpr Index kZero = -1;
  Index high, low;
};

// A loss that is squared loss once each row may be shifted at a price, as Huber's is:
//
//   min over u of sum_i w_i ((y_i - eta_i - u_i)^2 / 2 + k |u_i|).
struct Envelope {
  Vector y;
  double k;
};

// An object serves one thread at a time, so it may keep scratch space.
class Loss {
 public:
  virtual ~Loss() = default;

  virtual Index rows() const = 0;
  // K.
  virtual Index predictors() const { return 1; }

  // Returns half the mean deviance, which is 0 for a perfect fit, and sets `residual` to its
  // negative gradient in eta. The value is infinite, and never NaN, where eta is outside the loss's
  // domain or overflows. The residual then means nothing.
  virtual double evaluate(const BlockView& eta, BlockSpan residual) const = 0;
  // The value must be finite at eta.
  virtual std::unique_ptr<Curvature> curvature(const BlockView& eta) const = 0;
  // Where that is a stand-in: the Hessian itself, with 0 for any negative curvature.
  virtual std::unique_ptr<Curvature> true_curvature(const BlockView& eta) const {
    return curvature(eta);
  }

  // K intercepts that are close to the best ones beside this offset, which is empty or n x K. The
  // loss is finite there if any intercepts make it so.
  virtual Vector first_intercepts(const BlockView& offset) const = 0;

  // False where a constant changes nothing, as in Cox's model.
  virtual bool has_intercept() const { return true; }
  // Whether only differences between the columns of eta count, as in the multinomial.
  virtual bool is_shift_invariant() const { return false; }
  // Whether the curvature is the same at every eta.
  virtual bool is_quadratic() const { return false; }
  // Whether the loss grows without bound in every direction of eta, so that a minimum exists.
  virtual bool is_coercive() const { return false; }
  // The loss never rises in the directions that keep all these orders, and falls for ever in those
  // that keep one strictly. It grows without bound in any other. Null if that is not known.
  virtual std::optional<std::vector<Order>> receding_orders() const { return std::nullopt; }
  // Whether the loss may stay finite toward the edge of its domain.
  virtual bool has_edge() const { return false; }
  // Evaluating the loss rounds as if eta had a term of this size. It is 1 where that takes
  // exp(eta).
  virtual double hidden_term() const { return 0; }
  // That form allows exact steps.
  virtual const Envelope* as_envelope() const { return nullptr; }
  // For each column of eta, the size of its unit on the data's scale.
  virtual Vector units() const { return Vector::Ones(predictors()); }
};

// Makes the loss of one response for any weights, such as a fold's. They have an entry for each
// row, and sum to 1.
using Family = std::function<std::unique_ptr<Loss>(const Vector& weights)>;

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_LOSS_H_
