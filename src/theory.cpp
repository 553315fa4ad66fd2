// State evolution, risk curves and gradient descent, for R. A matrix has a row for each case.
#include <cmath>
#include <initializer_list>
#include <string>
#include <vector>

#include "glue.h"
#include "interpolasso/base/memory.h"
#include "interpolasso/theory/gradient_descent.h"
#include "interpolasso/theory/lambda_scale.h"
#include "interpolasso/theory/state_evolution.h"
#include "interpolasso/theory/turning_points.h"
#include "prior.h"

using namespace interpolasso;

namespace {

void set_row(Rcpp::NumericMatrix& table, Index row, std::initializer_list<double> values) {
  Index column = 0;
  for (const double value : values) table(row, column++) = std::isnan(value) ? NA_REAL : value;
}

// Calls fill(i) for each row, as a share of the progress bar.
template <typename Fill>
void for_each_row(Index rows, Runtime& runtime, const Fill& fill) {
  for (Index i = 0; i < rows; ++i) {
    runtime.report(static_cast<double>(i) / static_cast<double>(rows));
    fill(i);
  }
}

}  // namespace

// A lambda of NA asks for the best one, here and in risk_curve_cpp().
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix state_evolution_cpp(const Rcpp::List& prior, const Rcpp::NumericVector& delta,
                                        double sigma, const Rcpp::NumericVector& lambda,
                                        SEXP progress) {
  Runtime runtime(1, glue::monitor(progress));
  const Prior law = glue::as_prior(prior);
  Rcpp::NumericMatrix table(delta.size(), 8);
  for_each_row(delta.size(), runtime, [&](Index i) {
    const FixedPoint at = std::isnan(lambda[i])
                              ? optimal_lambda(law, delta[i], sigma, runtime)
                              : state_evolution(law, delta[i], sigma, lambda[i], runtime);
    set_row(table, i, {at.lambda, at.alpha, at.tau, at.risk, at.mse, at.support, at.tpp, at.fdp});
  });
  return table;
}

// The risk at the start, and after a step at each lambda.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector state_evolution_steps_cpp(const Rcpp::List& prior, double delta, double sigma,
                                              const Rcpp::NumericVector& lambda, SEXP progress) {
  Runtime runtime(1, glue::monitor(progress));
  const Prior law = glue::as_prior(prior);
  Rcpp::NumericVector risk(lambda.size() + 1);
  risk[0] = null_risk(law, delta, sigma);
  double alpha = 0;
  for_each_row(lambda.size(), runtime, [&](Index i) {
    if (i == 0 || lambda[i] != lambda[i - 1]) {
      alpha = amp_alpha(law, delta, sigma, lambda[i], runtime);
    }
    risk[i + 1] = next_risk(law, delta, sigma, risk[i], alpha);
  });
  return risk;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector phase_transition_cpp(const Rcpp::NumericVector& delta) {
  Runtime runtime(1, glue::monitor(R_NilValue));
  Rcpp::NumericVector eps(delta.size());
  for_each_row(delta.size(), runtime, [&](Index i) { eps[i] = phase_transition(delta[i]).eps; });
  return eps;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix risk_curve_cpp(const Rcpp::List& model, const Rcpp::NumericVector& gamma,
                                   const std::vector<std::string>& estimator,
                                   const Rcpp::NumericVector& lambda, SEXP progress) {
  Runtime runtime(1, glue::monitor(progress));
  const Model family = glue::as_model(model);
  Rcpp::NumericMatrix table(gamma.size(), 2);
  for_each_row(gamma.size(), runtime, [&](Index i) {
    const PenalisedRisk at =
        model_risk(family, gamma[i], glue::as_penalty(estimator[i]), lambda[i], runtime);
    set_row(table, i, {at.lambda, at.risk});
  });
  return table;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix turning_points_cpp(const Rcpp::List& model, const std::string& estimator,
                                       double lambda, double lowest, double highest,
                                       SEXP progress) {
  Runtime runtime(1, glue::monitor(progress));
  const std::vector<TurningPoint> points = turning_points(
      glue::as_model(model), glue::as_penalty(estimator), lambda, lowest, highest, runtime);
  Rcpp::NumericMatrix table(points.size(), 3);
  for (Index i = 0; i < size_of(points); ++i) {
    set_row(table, i, {points[i].gamma, points[i].risk, points[i].is_minimum ? 1.0 : 0.0});
  }
  return table;
}

// The loss after each of `values` steps or, if `inverse`, the steps to each of `values`. NULL
// eigenvalues mean 1 / (1:dim). `method` counts from 0: exact, integral, early, late.
// [[Rcpp::export(rng = false)]]
std::vector<double> gd_loss_cpp(std::vector<double> values, bool inverse, double dim,
                                SEXP eigenvalues, double rate, int method, SEXP progress) {
  Runtime runtime(1, glue::monitor(progress));
  const auto apply = [&](const auto& loss) {
    for_each_row(size_of(values), runtime, [&](Index i) {
      values[i] = inverse ? loss.steps_to(values[i]) : loss(values[i]);
    });
    return values;
  };
  if (method > 0) return apply(HarmonicLoss(dim, rate, static_cast<LossRegime>(method - 1)));
  Vector curvatures = glue::as_vector(eigenvalues);
  if (eigenvalues == R_NilValue) {
    require_memory(2 * dim, "The exact loss");
    // A division and a write to fresh memory, in multiply-adds.
    constexpr double kFillCost = 100;
    curvatures.resize(static_cast<Index>(dim));
    runtime.split(curvatures.size(), 1, kFillCost * dim, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) curvatures[i] = 1 / static_cast<double>(i + 1);
    });
  }
  return apply(GradientDescentLoss(std::move(curvatures), rate, runtime));
}

// [[Rcpp::export(rng = false)]]
double theory_lambda_ratio_cpp(const std::string& estimator, double n, double precision) {
  return theory_lambda_ratio(glue::as_penalty(estimator), n, precision);
}
