// Vector approximate message passing (Rangan, Schniter and Fletcher), damped. A ridge step and a
// thresholding step pass each other an estimate r with a precision g:
//
//   x2 = (A'A + g2 I)^-1 (A'y + g2 r2),     x1 = shrink(r1, lambda / g1).
//
// A step whose x has mean derivative a in r passes on (x - a r) / (1 - a) and g (1 - a) / a.
#ifndef INTERPOLASSO_AMP_VAMP_H_
#define INTERPOLASSO_AMP_VAMP_H_

#include <algorithm>
#include <functional>
#include <utility>

#include "interpolasso/amp/iteration.h"
#include "interpolasso/ridge/decomposition.h"

namespace interpolasso::amp {

class Vamp final : public Iteration {
 public:
  Vamp(const lasso::Problem& problem, Decomposition svd)
      : problem_(problem),
        svd_(std::move(svd)),
        size_(static_cast<double>(problem.design.cols())),
        r2_(Vector::Zero(problem.design.cols())),
        g2_(svd_.singular.squaredNorm() / size_) {}

  Step step(double lambda) override {
    if (svd_.rank() == 0) return {{lambda, {}, 0, problem_.y.squaredNorm()}, lambda};
    ridge_step();
    g1_ = std::min(g1_, lambda / least_threshold());
    const double threshold = lambda / g1_;
    const Vector x1 = r1_.unaryExpr([threshold](double value) { return shrink(value, threshold); });
    lasso::Iterate iterate = lasso::evaluate(problem_, {lambda, nonzeros(x1)});
    lasso::judge(problem_, iterate);
    const double a1 = std::clamp(static_cast<double>(size_of(iterate.solution.beta.index)), 0.5,
                                 static_cast<double>(svd_.rank()) - 0.5) /
                      size_;
    g2_ = g1_ * (1 - a1) / a1;
    r2_ = (x1 - a1 * r1_) / (1 - a1);
    return {std::move(iterate.solution), threshold};
  }

 private:
  // No solution has more nonzeros than the rank. VAMP diverges if it is allowed many more.
  double least_threshold() const {
    if (svd_.rank() == r1_.size()) return 0;
    Vector sizes = r1_.cwiseAbs();
    double* first = sizes.data();
    std::nth_element(first, first + svd_.rank(), first + sizes.size(), std::greater<>());
    return sizes[svd_.rank()];
  }

  void ridge_step() {
    const Design& design = problem_.design;
    const auto d = svd_.singular.array();
    const Vector gain = d / (d.square() + g2_);
    const Vector current = to_singular_basis(design, svd_, r2_);
    const Vector misfit = svd_.rotated.array() - d * current.array();
    // 1 - a2, summed so that nothing cancels.
    const double fitted = gain.dot(svd_.singular) / size_;
    const double unfitted =
        ((g2_ / (d.square() + g2_)).sum() + (size_ - static_cast<double>(svd_.rank()))) / size_;
    const Vector r1 = r2_ + from_singular_basis(design, svd_, gain.cwiseProduct(misfit)) / fitted;
    const double g1 = g2_ * fitted / unfitted;
    const bool first = r1_.size() == 0;
    r1_ = first ? r1 : Vector((r1_ + r1) / 2);
    g1_ = first ? g1 : (g1_ + g1) / 2;
  }

  const lasso::Problem& problem_;
  Decomposition svd_;
  double size_;
  Vector r1_, r2_;
  double g1_ = 0, g2_;
};

}  // namespace interpolasso::amp

#endif  // INTERPOLASSO_AMP_VAMP_H_
