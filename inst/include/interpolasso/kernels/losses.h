// The kernels of the losses. Each finds a weighted sum of the rows' losses and its negative
// gradient in one pass. A row of weight 0 adds nothing to either, whatever its eta.
#ifndef INTERPOLASSO_KERNELS_LOSSES_H_
#define INTERPOLASSO_KERNELS_LOSSES_H_

#include "interpolasso/base/index.h"

namespace interpolasso::kernels {

// Below this, exp() gives 0. Its products with weights then stay clear of subnormal numbers, which
// are slow on many processors.
inline constexpr double kLeastExponent = -650;

struct Responses {
  Index rows;
  const double *weight, *y;
  // log(y) and log(1 - y), with 0 for the logarithm of 0. They are null where y has only 0 and 1,
  // in a kernel that can do without them.
  const double *log_y = nullptr, *log_rest = nullptr;
  // The one value that all positive weights have, or 0 if they differ.
  double even_weight = 0;
};

enum class Link { kLogit, kProbit, kCauchit, kCloglog, kLog, kPower };
// 1, mu (1 - mu), mu, mu^2, mu^3 and mu + mu^2 / theta.
enum class Variance { kConstant, kBinomial, kMean, kSquare, kCube, kNegativeBinomial };

struct Glm {
  Link link;
  Variance variance;
  // The power link is eta = mu^power: 1 for the identity, and -1 for the inverse.
  double power = 1;
  double theta = 1;
};

// Sums of risks that are within this factor of 1 have ratios that a double holds.
inline constexpr double kRiskRange = 1e130;

struct LossTable {
  // out = exp(x - shift) and out = log(x), to about one unit in the last place. `out` may be x.
  void (*exp)(Index rows, const double* x, double shift, double* out);
  void (*log)(Index rows, const double* x, double* out);
  // An infinite k gives the squared loss.
  double (*huber)(const Responses& data, double k, const double* eta, double* residual);
  double (*logistic)(const Responses& data, const double* eta, double* residual);
  double (*poisson)(const Responses& data, const double* eta, double* residual);
  // The columns of y and of log_y follow each other with no gap.
  double (*softmax)(const Responses& data, Index classes, const double* eta, Index eta_stride,
                    double* residual, Index residual_stride);
  double (*glm)(const Responses& data, const Glm& model, const double* eta, double* residual);
  // The weighted curvatures: those expected, and those observed.
  void (*glm_curvatures)(const Responses& data, const Glm& model, const double* eta, double* fisher,
                         double* observed);
  // out = weight exp(eta - shift). Returns whether all that have weight are within kRiskRange.
  bool (*risks)(Index rows, const double* weight, const double* eta, double shift, double* out);
  // out = weight / (surviving + failing). Returns the sum of weight log(1 + surviving / failing).
  double (*hazards)(Index events, const double* weight, const double* surviving,
                    const double* failing, double* out);
};

}  // namespace interpolasso::kernels

#endif  // INTERPOLASSO_KERNELS_LOSSES_H_
