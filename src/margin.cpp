// Max-margin classifiers, their theory and their simulation.
#include "glue.h"

#include <string>
#include <vector>

#include "interpolasso/simulation/margin.h"
#include "lasso.h"
#include "prior.h"

using namespace interpolasso;

namespace {

MarginModel as_margin_model(const Rcpp::List& setting) {
  return {setting["signal"], glue::as_penalty(setting["norm"]), glue::as_prior(setting["prior"])};
}

Rcpp::List as_columns(const std::vector<MarginSummary>& summaries) {
  const auto column = [&](double MarginSummary::*field) {
    Rcpp::NumericVector values(size_of(summaries));
    for (Index i = 0; i < values.size(); ++i) {
      values[i] = std::isnan(summaries[i].*field) ? NA_REAL : summaries[i].*field;
    }
    return values;
  };
  return Rcpp::List::create(Rcpp::Named("margin") = column(&MarginSummary::margin),
                            Rcpp::Named("cosine") = column(&MarginSummary::cosine),
                            Rcpp::Named("error") = column(&MarginSummary::error));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List max_margin_cpp(SEXP x, SEXP y, const std::string& norm, bool intercept, int threads,
                          SEXP progress) {
  Runtime runtime = glue::steered_runtime(threads, progress);
  const MarginFit fit = max_margin(*glue::as_matrix(x), glue::as_vector(y),
                                   {glue::as_penalty(norm), intercept}, glue::solve_lasso, runtime);
  return Rcpp::List::create(
      Rcpp::Named("a0") = fit.intercept, Rcpp::Named("beta") = glue::to_r(fit.beta),
      Rcpp::Named("margin") = fit.margin, Rcpp::Named("dual") = glue::to_r(fit.dual),
      Rcpp::Named("gap") = fit.gap, Rcpp::Named("rounding") = fit.rounding,
      Rcpp::Named("work") = glue::to_r(runtime.log()));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> separability_threshold_cpp(std::vector<double> signal) {
  Runtime runtime(1, glue::monitor(R_NilValue));
  for (double& value : signal) {
    runtime.poll();
    value = MarginTheory(value).threshold();
  }
  return signal;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List margin_theory_cpp(const std::vector<double>& p_over_n, const Rcpp::List& setting,
                             SEXP progress) {
  const MarginModel model = as_margin_model(setting);
  const MarginTheory theory(model.signal);
  std::vector<MarginSummary> asymptotes(p_over_n.size());
  Runtime(1, glue::monitor(progress))
      .for_each_job(size_of(asymptotes), [&](Index i, Runtime& single) {
        asymptotes[i] = theory.asymptote(p_over_n[i], model.norm, model.prior, single);
      });
  return as_columns(asymptotes);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List simulate_margin_cpp(int n, const std::vector<double>& p,
                               const std::vector<double>& seeds, const Rcpp::List& setting,
                               int threads, SEXP progress) {
  const MarginModel model = as_margin_model(setting);
  std::vector<MarginSummary> draws(p.size());
  Runtime(threads, glue::monitor(progress)).for_each_job(size_of(p), [&](Index i, Runtime& single) {
    draws[i] =
        simulate_margin(model, n, static_cast<Index>(p[i]),
                        Random(static_cast<std::uint64_t>(seeds[i])), glue::solve_lasso, single);
  });
  return as_columns(draws);
}
