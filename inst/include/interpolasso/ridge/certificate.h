// The certificate of ridge and gradient descent, from the true residual r = b - A beta. With D and
// the cut as in numerical_rank.h, let e = cut sum_k D_k |beta_k|, the most that the cut can change
// the fitted values.
//
// 1. A'r is the solution's pull: lambda beta for ridge, and for gradient descent its next step
//    over the rate. Column j may miss it by |a_j| (tol |b| + e), and by the cut's share of |pull|
//    and of D_j |b|. In the last, a lower rank or damping counts as a higher cut, up to the
//    reference.
// 2. |r|^2 is what the decomposition predicts, to tol |b|^2 + e (e + 2 |r|).
// 3. Huge coefficients would excuse anything. So the excess of |r|^2 over that prediction must also
//    leave least squares within the bound of numerical_rank.h.
//
// kkt is tol times the largest error as a share of its allowance.
#ifndef INTERPOLASSO_RIDGE_CERTIFICATE_H_
#define INTERPOLASSO_RIDGE_CERTIFICATE_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/design/regular.h"
#include "interpolasso/ridge/decomposition.h"

namespace interpolasso {

class SpectralCertificate {
 public:
  static constexpr double kTolerance = 1e-8;

  SpectralCertificate(const Design& design, const VectorView& b)
      : design_(design), unit_(rank_units(design)), b_norm_(b.norm()) {}

  // `gradient` is A'r, and lambda is 0 for gradient descent. `cut` is the level of a lower rank or
  // damping.
  double gradient_error(const VectorView& beta, const VectorView& gradient, const VectorView& pull,
                        double lambda, double cut) const {
    // On the way to a smaller coefficient, products of scales can underflow.
    constexpr double kUnderflow = 1e-170;
    const auto norm = design_.norm().array();
    const double level = std::max(highest_rank_cut(design_), std::min(cut, kReferenceCut));
    const auto allowed = norm * (kTolerance * b_norm_ + kRankCut * size(beta)) +
                         level * b_norm_ * unit_.array() +
                         (kRankCut * pull.norm() + (1 + lambda) * kUnderflow);
    return kTolerance *
           ((gradient - pull).array().abs() * (norm > 0).cast<double>() / allowed).maxCoeff();
  }

  double residual_error(const VectorView& beta, double squares, double predicted,
                        const Decomposition& svd) const {
    const double excess = squares - predicted;
    if (excess == 0) return 0;
    if (!(slack(svd) > 0 && std::isfinite(excess))) return kInfinity;
    const double leak = std::max(svd.cut, kRankCut) * size(beta);
    const double allowed = kTolerance * b_norm_ * b_norm_ + leak * (leak + 2 * std::sqrt(squares));
    return kTolerance * std::max(std::abs(excess) / allowed, excess / slack(svd));
  }

  // Whether the third condition would survive the rounding of predictions from the uncentred x.
  bool has_room(const VectorView& beta, double squares, double predicted,
                const Decomposition& svd) const {
    constexpr double kSpareShare = kExcessShare / 4;
    Vector mean(design_.cols());
    for (Index j = 0; j < mean.size(); ++j) mean[j] = std::abs(design_.scaled_centre(j));
    const double rounding = kEpsilon * (design_.norm() + mean).cwiseProduct(beta).norm();
    const double worst = squares + shift_by(rounding, squares);
    return worst - predicted <= slack(svd) - kSpareShare * b_norm_ * b_norm_;
  }

  // Whether |r|^2 would keep three digits of |b|^2 where the intercept cancels large means. The
  // third condition cannot see to that, since a rank that leads the reference has more to spare.
  bool holds_intercept(const VectorView& beta, double squares) const {
    return holds_terms(large_magnitudes().cwiseProduct(beta).norm(), squares);
  }

  // The same for every beta up to this norm.
  bool holds_any_intercept(double beta_norm) const {
    return holds_terms(large_magnitudes().maxCoeff() * beta_norm, b_norm_ * b_norm_);
  }

 private:
  // Each addition rounds a partial sum, which is about as large as the norm of the terms.
  bool holds_terms(double norm, double squares) const {
    constexpr double kPerAddition = kEpsilon / 3, kShare = 1e-3;
    const double rounding = kPerAddition * std::sqrt(static_cast<double>(design_.cols())) * norm;
    return shift_by(rounding, squares) <= kShare * b_norm_ * b_norm_;
  }

  // How far an error of this norm in the fitted values may move |r|^2.
  double shift_by(double rounding, double squares) const {
    constexpr double kDeviations = 4;
    // Rounding errors point anywhere, so little of them lies along the residual.
    const double along =
        std::min(1.0, kDeviations / std::sqrt(static_cast<double>(design_.rows())));
    return rounding * (rounding + 2 * along * std::sqrt(squares));
  }

  // The uncentred norms of the columns whose mean dwarfs their spread, and 0 for the others.
  Vector large_magnitudes() const {
    Vector large = Vector::Zero(design_.cols());
    for (Index j = 0; j < large.size(); ++j) {
      if (has_large_mean(design_, j)) large[j] = design_.magnitude(j);
    }
    return large;
  }

  double slack(const Decomposition& svd) const {
    return kExcessShare * b_norm_ * b_norm_ + svd.lead;
  }
  double size(const VectorView& beta) const { return unit_.dot(beta.cwiseAbs()); }

  const Design& design_;
  Vector unit_;
  double b_norm_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_RIDGE_CERTIFICATE_H_
