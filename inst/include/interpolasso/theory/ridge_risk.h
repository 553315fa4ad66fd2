// Ridge regression's risk as p / n -> gamma (Hastie, Montanari, Rosset and Tibshirani),
// for the minimiser of RSS / 2 + lambda |theta|^2 / 2, entries of X from N(0, 1/n), and
// |theta|^2 / n = signal. With the effective penalty kappa = lambda + gamma kappa / (1 + kappa),
//
//   risk = (sigma^2 (1 + kappa)^2 + signal kappa^2) / ((1 + kappa)^2 - gamma).
//
// This is their formula in the Stieltjes transform, arranged so that nothing cancels.
#ifndef INTERPOLASSO_THEORY_RIDGE_RISK_H_
#define INTERPOLASSO_THEORY_RIDGE_RISK_H_

#include <cmath>

namespace interpolasso {

inline double ridge_risk(double signal, double gamma, double sigma, double lambda) {
  if (std::isinf(lambda)) return sigma * sigma + signal;
  const double lean = (gamma - 1) + lambda, root = std::hypot(lean, 2 * std::sqrt(lambda));
  const double kappa = lean >= 0 ? (lean + root) / 2 : 2 * lambda / (root - lean);
  const double shrinkage = kappa / (1 + kappa);
  const double error = sigma * sigma + signal * shrinkage * shrinkage;
  // (1 + kappa)^2 - gamma = (1 + kappa) root.
  return error == 0 ? 0 : error * (1 + kappa) / root;
}

inline double optimal_ridge_lambda(double signal, double gamma, double sigma) {
  return sigma == 0 ? 0 : sigma * sigma * gamma / signal;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_THEORY_RIDGE_RISK_H_
