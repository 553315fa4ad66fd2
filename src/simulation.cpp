// Experiments on risk for R. With a user's function in play, R passes one thread and these call it.
#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "decomposition.h"
#include "glue.h"
#include "interpolasso/simulation/estimators.h"
#include "interpolasso/simulation/holdout.h"
#include "interpolasso/simulation/replicate.h"
#include "lasso.h"
#include "prior.h"

using namespace interpolasso;

namespace {

Rcpp::NumericMatrix copy_to_r(const Matrix& x) {
  Rcpp::NumericMatrix copy(Rcpp::no_init(x.rows(), x.cols()));
  for (Index j = 0; j < x.cols(); ++j) x.copy_column(j, copy.begin() + j * x.rows());
  return copy;
}

// `function` comes from checked_estimator(), and returns the intercept and then the slopes.
LinearFits fit_in_r(SEXP function, const Matrix& x, const VectorView& y) {
  const Rcpp::NumericVector fit = Rcpp::Function{function}(copy_to_r(x), glue::to_r(y));
  const auto coefficients = glue::as_vector(fit);
  return {coefficients.head(1), coefficients.tail(x.cols())};
}

Comparison as_comparison(const Rcpp::List& plan) {
  const FitSettings settings{glue::as_vector(plan["lambda"]),
                             {plan["standardize"], plan["intercept"]},
                             plan["theory_scale"]};
  Comparison comparison;
  const Rcpp::List estimators = plan["estimators"];
  for (const SEXP estimator : estimators) {
    const bool in_r = Rf_isFunction(estimator);
    const bool lasso = !in_r && Rcpp::as<std::string>(estimator) == "l1";
    comparison.estimators.push_back(
        [=](const Matrix& x, const VectorView& y, const LinearFits* earlier, Runtime& runtime) {
          if (in_r) return fit_in_r(estimator, x, y);
          return lasso ? fit_lasso(settings, x, y, earlier, glue::solve_lasso, runtime)
                       : fit_ridge(settings, x, y, glue::ridge_fits, runtime);
        });
  }
  if (!Rcpp::as<bool>(plan["eigenvalue"])) return comparison;
  comparison.least_eigenvalue = [settings](const Matrix& x, Runtime& runtime) {
    const Vector singular = glue::singular_values(Design(x, settings.scaling, {}, runtime));
    const double least = singular.size() == 0 ? 0 : singular[singular.size() - 1];
    return least * least * settings.lambda_ratio(Norm::kL2, x);
  };
  return comparison;
}

// `design` is the name of a law, or a list of functions from random_design().
RandomDesign as_random_design(SEXP design) {
  RandomDesign result;
  if (TYPEOF(design) == VECSXP) {
    const auto view = [](const Rcpp::NumericMatrix& x) {
      return Eigen::Map<const Block>(x.begin(), x.nrow(), x.ncol());
    };
    result.custom = [=](BlockSpan x) {
      x = view(Rcpp::Function{glue::field(design, "draw")}(x.rows(), x.cols()));
    };
    result.held_out = [=](const Block& training) -> Block {
      return view(Rcpp::Function{glue::field(design, "held_out")}(glue::to_r_matrix(training)));
    };
    return result;
  }
  const auto name = Rcpp::as<std::string>(design);
  if (name == "rademacher") result.law = EntryLaw::kRademacher;
  if (name == "t3") result.law = EntryLaw::kStudent3;
  return result;
}

// Runs job(i, random, runtime) for each seed. The result has a column for each job, in which each
// of its scores gives its risks, its training errors and its eigenvalue.
template <typename Job>
Rcpp::NumericMatrix run_jobs(const Rcpp::List& plan, SEXP seeds, SEXP progress, const Job& job) {
  const auto seed = glue::as_vector(seeds);
  const SEXP seed_r = plan["seed_r"];
  std::vector<std::vector<double>> columns(seed.size());
  Runtime runtime(Rcpp::as<int>(plan["threads"]), glue::monitor(progress));
  runtime.for_each_job(seed.size(), [&](Index i, Runtime& single) {
    if (seed_r != R_NilValue) Rcpp::Function{seed_r}(seed[i]);
    Random random(static_cast<std::uint64_t>(seed[i]));
    for (const Scores& scores : job(i, random, single)) {
      columns[i].insert(columns[i].end(), scores.risk.begin(), scores.risk.end());
      columns[i].insert(columns[i].end(), scores.train.begin(), scores.train.end());
      columns[i].push_back(scores.least_eigenvalue);
    }
  });
  Rcpp::NumericMatrix table(columns.at(0).size(), columns.size());
  auto out = table.begin();
  for (const std::vector<double>& column : columns)
    out = std::copy(column.begin(), column.end(), out);
  return table;
}

Indices as_indices(SEXP values) {
  const auto numbers = glue::as_vector(values);
  return {numbers.data(), numbers.data() + numbers.size()};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List simulate_data_cpp(const Rcpp::List& model, int n, int p, SEXP design, double seed) {
  Runtime runtime(1, glue::monitor(R_NilValue));
  Random random(static_cast<std::uint64_t>(seed));
  const Model family = glue::as_model(model);
  const Vector theta = draw_coefficients(family, n, p, random);
  Rcpp::NumericMatrix x(Rcpp::no_init(n, theta.size()));
  const Vector y = draw_data(theta, family.sigma, as_random_design(design),
                             Eigen::Map<Block>(x.begin(), n, theta.size()), random, runtime);
  if (theta.size() > p) x = copy_to_r(DenseMatrix(x.begin(), n, p));
  return Rcpp::List::create(Rcpp::Named("x") = x, Rcpp::Named("y") = glue::to_r(y),
                            Rcpp::Named("theta") = glue::to_r(theta.head(p)));
}

// `jobs` has a seed, an n and a p for each replicate.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix simulate_risk_cpp(const Rcpp::List& jobs, const Rcpp::List& plan,
                                      SEXP progress) {
  const Model model = glue::as_model(plan["model"]);
  const RandomDesign design = as_random_design(plan["design"]);
  const Comparison comparison = as_comparison(plan);
  const Indices n = as_indices(jobs["n"]), p = as_indices(jobs["p"]);
  return run_jobs(plan, jobs["seed"], progress, [&](Index i, Random& random, Runtime& runtime) {
    return std::vector<Scores>{
        run_replicate(model, n[i], p[i], design, comparison, random, runtime)};
  });
}

// `jobs` has a seed for each split.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix holdout_risk_cpp(const Rcpp::List& jobs, const Rcpp::List& plan,
                                     SEXP progress) {
  const auto x = glue::as_matrix(plan["x"]);
  const auto y = glue::as_vector(plan["y"]);
  const Sizes sizes{as_indices(plan["n"]), as_indices(plan["p"]), plan["shuffle"]};
  const Comparison comparison = as_comparison(plan);
  // A bad value is named by its place in the user's x, before any shuffle.
  Runtime checking(1, glue::monitor(R_NilValue));
  const Design checked(*x, {}, {}, checking);
  return run_jobs(plan, jobs["seed"], progress, [&](Index, Random& random, Runtime& runtime) {
    return run_holdout(*x, y, sizes, comparison, random, runtime);
  });
}
