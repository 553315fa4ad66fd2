// The certificate of ridge and gradient descent, from the true residual r = b - A beta. With D and
// the cut as in numerical_rank.h, let e = cut sum_k D_k |beta_k|, the most that the cut can change
// the fitted values.
//
// 1. A'r is the solution's pull: lambda beta for ridge, and for descent its next step over the
//    rate. Column j may miss it by |a_j| (tol |b| + e), and by the cut's share of |pull| and of
//    D_j |b|.
// 2. |r|^2 is what the decomposition predicts, to tol |b|^2 + e (e + 2 |r|).
// 3. Huge coefficients would excuse anything. So the excess of |r|^2 over that prediction must also
//    leave least squares within the bound of numerical_rank.h.
//
// kkt is tol times the largest error as a share of its allowance.
#ifndef INTERPOLASSO_SPECTRAL_CERTIFICATE_H_
#define INTERPOLASSO_SPECTRAL_CERTIFICATE_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/spectral/regular.h"

namespace interpolasso {

class SpectralCertificate {
 public:
  static constexpr double kTolerance = 1e-8;

  SpectralCertificate(const Design& design, const VectorView& b)
      : design_(design), unit_(rank_units(design)), b_norm_(b.norm()) {}

  // `gradient` is A'r, and lambda is 0 for descent.
  double gradient_error(const VectorView& beta, const VectorView& gradient, const VectorView& pull,
                        double lambda) const {
    // On the way to a smaller coefficient, products of scales can underflow.
    constexpr double kUnderflow = 1e-170;
    const auto norm = design_.norm().array();
    const auto allowed = norm * (kTolerance * b_norm_ + kRankCut * size(beta)) +
                         highest_rank_cut(design_) * b_norm_ * unit_.array() +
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
    constexpr double kReserve = kExcessShare / 4, kDeviations = 4;
    const Vector mean = design_.centre().cwiseProduct(design_.factor()).cwiseAbs();
    const double rounding = kEpsilon * (design_.norm() + mean).cwiseProduct(beta).norm();
    // Rounding errors point anywhere, so little of them lies along the residual.
    const double along =
        std::min(1.0, kDeviations / std::sqrt(static_cast<double>(design_.rows())));
    const double worst = squares + rounding * (rounding + 2 * along * std::sqrt(squares));
    return worst - predicted <= slack(svd) - kReserve * b_norm_ * b_norm_;
  }

 private:
  double slack(const Decomposition& svd) const {
    return kExcessShare * b_norm_ * b_norm_ + svd.lead;
  }
  double size(const VectorView& beta) const { return unit_.dot(beta.cwiseAbs()); }

  const Design& design_;
  Vector unit_;
  double b_norm_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_SPECTRAL_CERTIFICATE_H_
