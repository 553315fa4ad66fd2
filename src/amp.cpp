// The Lasso by approximate message passing.
#include "glue.h"

#include <string>
#include <vector>

#include "decomposition.h"
#include "interpolasso/amp/amp.h"
#include "lasso.h"
#include "prior.h"

using namespace interpolasso;

namespace {

AmpOptions as_amp_options(const Rcpp::List& list) {
  AmpOptions options;
  options.lambda = list["lambda"];
  options.method =
      Rcpp::as<std::string>(list["method"]) == "amp" ? AmpMethod::kAmp : AmpMethod::kVamp;
  options.finish = list["finish"];
  options.scaling = {list["standardize"], list["intercept"]};
  options.tol = list["tol"];
  options.maxit = Rcpp::as<int>(list["maxit"]);
  options.schedule = Rcpp::as<std::vector<double>>(list["schedule"]);
  options.epoch_length = Rcpp::as<int>(list["epoch_length"]);
  options.truth = glue::as_vector(list["truth"]);
  if (Rf_isNull(list["prior"])) return options;
  options.prior = glue::as_prior(list["prior"]);
  options.sigma = list["sigma"];
  options.thresholds_from_theory = list["from_theory"];
  return options;
}

// A row for each step.
Rcpp::NumericMatrix trace_table(const std::vector<AmpStep>& trace) {
  constexpr int kColumns = 8;
  Rcpp::NumericMatrix table(static_cast<int>(trace.size()), kColumns);
  Eigen::Map<Block> rows(table.begin(), size_of(trace), kColumns);
  for (Index i = 0; i < size_of(trace); ++i) {
    const AmpStep& step = trace[i];
    rows.row(i) << (step.method == AmpMethod::kAmp ? 1 : 2), step.lambda, step.threshold,
        static_cast<double>(step.support), step.objective, step.kkt, step.excess_risk,
        step.predicted_risk;
  }
  return table;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List amp_cpp(SEXP x, SEXP y, const Rcpp::List& options, int threads, SEXP progress) {
  Runtime runtime = glue::steered_runtime(threads, progress);
  const std::unique_ptr<Matrix> matrix = glue::as_matrix(x);
  const AmpFit fit = lasso_by_amp(*matrix, glue::as_vector(y), as_amp_options(options),
                                  {glue::solve_lasso, glue::decompose}, runtime);
  const Rcpp::NumericVector beta = glue::to_r(to_dense(fit.beta, matrix->cols()));
  return Rcpp::List::create(
      Rcpp::Named("a0") = fit.intercept, Rcpp::Named("beta") = beta, Rcpp::Named("kkt") = fit.kkt,
      Rcpp::Named("mean_square") = fit.mean_square, Rcpp::Named("converged") = fit.converged,
      Rcpp::Named("rank") = glue::rank_to_r(fit.rank),
      Rcpp::Named("work") = glue::to_r(runtime.log()), Rcpp::Named("exact") = fit.used_exact_solver,
      Rcpp::Named("trace") = trace_table(fit.trace));
}
