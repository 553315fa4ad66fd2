#include "model.h"

#include <climits>

#include "family.h"
#include "interpolasso/path/relaxed_path.h"
#include "lasso.h"

namespace interpolasso::glue {
namespace {

bool flag(const Rcpp::List& list, const char* name) { return Rf_asLogical(field(list, name)) == 1; }

ModelPath as_model_path(const Rcpp::List& list) {
  ModelPath path;
  path.lambda = Rcpp::as<std::vector<double>>(field(list, "lambda"));
  const Index count = size_of(path.lambda);
  const Rcpp::IntegerVector rows(field(list, "i")), starts(field(list, "p"));
  const auto values = as_vector(field(list, "x")), intercepts = as_vector(field(list, "intercept"));
  for (Index k = 0; k < count; ++k) {
    const Index width = intercepts.size() / count;
    path.intercept.emplace_back(intercepts.segment(k * width, width));
    path.beta.push_back({{rows.begin() + starts[k], rows.begin() + starts[k + 1]},
                         {values.data() + starts[k], values.data() + starts[k + 1]}});
  }
  return path;
}

// Runs solve(x, family, options, runtime).
template <typename Solve>
Rcpp::List solve_for_r(SEXP x, SEXP y, const Rcpp::List& family, const Rcpp::List& options,
                       int threads, SEXP progress, const Solve& solve) {
  Runtime runtime = steered_runtime(threads, progress);
  const std::unique_ptr<Matrix> matrix = as_matrix(x);
  if (matrix->cols() * (Rf_xlength(y) / matrix->rows()) > INT_MAX) {
    throw LimitError("The fit has more coefficients than a dgCMatrix has rows.");
  }
  Rcpp::List path = to_r(
      solve(*matrix, as_family(family, y), as_model_options(options, matrix->rows()), runtime));
  path["work"] = to_r(runtime.log());
  return path;
}

}  // namespace

ModelPath solve_model(const Matrix& x, const lasso::Family& family, const ModelOptions& options,
                      Runtime& runtime) {
  return model_path(x, family, options, runtime);
}

ModelPath relax_model(const Matrix& x, const lasso::Family& family, const ModelOptions& options,
                      const ModelPath& path, Runtime& runtime) {
  return relaxed_path(x, family, options, path, runtime);
}

ModelOptions as_model_options(const Rcpp::List& list, Index rows) {
  ModelOptions options;
  static_cast<LassoOptions&>(options) = as_lasso_options(list);
  const auto offset = as_vector(field(list, "offset"));
  if (offset.size() > 0) options.offset = Block::Map(offset.data(), rows, offset.size() / rows);
  if (field(list, "group") != R_NilValue) options.group = from_one_based(field(list, "group"));
  options.joins_predictors = flag(list, "joins_predictors");
  options.scales_ridge = flag(list, "scales_ridge");
  options.start_intercept = as_vector(field(field(list, "start"), "intercept"));
  return options;
}

Rcpp::List to_r(const ModelPath& path) {
  Block intercept(path.intercept.empty() ? 0 : path.intercept[0].size(), size_of(path.intercept));
  for (Index k = 0; k < intercept.cols(); ++k) intercept.col(k) = path.intercept[k];
  const auto [rows, starts, values] = SparseSlots(path.beta);
  using Rcpp::Named;
  return Rcpp::List::create(
      Named("lambda") = path.lambda, Named("intercept") = to_r_matrix(intercept),
      Named("kkt") = path.kkt, Named("mean_square") = path.mean_deviance,
      Named("null_mean_square") = path.null_mean_deviance, Named("i") = rows, Named("p") = starts,
      Named("x") = values, Named("ends_at_edge") = path.ends_at_edge,
      Named("lacks_zero") = path.lacks_zero, Named("rank") = rank_to_r(path.rank),
      Named("work") = R_NilValue);
}

}  // namespace interpolasso::glue

namespace glue = interpolasso::glue;

// [[Rcpp::export(rng = false)]]
Rcpp::List model_path_cpp(SEXP x, SEXP y, const Rcpp::List& family, const Rcpp::List& options,
                          int threads, SEXP progress) {
  return glue::solve_for_r(x, y, family, options, threads, progress, glue::solve_model);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List relaxed_path_cpp(SEXP x, SEXP y, const Rcpp::List& family, const Rcpp::List& options,
                            const Rcpp::List& path, int threads, SEXP progress) {
  const interpolasso::ModelPath given = glue::as_model_path(path);
  const auto relax = [&](const auto& matrix, const auto& loss, const auto& settings,
                         auto& runtime) {
    return glue::relax_model(matrix, loss, settings, given, runtime);
  };
  return glue::solve_for_r(x, y, family, options, threads, progress, relax);
}
