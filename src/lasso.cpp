#include "lasso.h"

#include <climits>

#include "interpolasso/path/path.h"

namespace interpolasso::glue {
namespace {

double number(const Rcpp::List& list, const char* name, double otherwise) {
  SEXP value = field(list, name);
  return value == R_NilValue ? otherwise : Rcpp::as<double>(value);
}

Snapshot as_snapshot(const Rcpp::List& list) {
  const Rcpp::LogicalVector active(field(list, "active"));
  Indices column = from_one_based(field(list, "column"));
  const Index size = size_of(column);
  const auto table = as_vector(field(list, "table"));
  if (table.size() != SymmetricMatrix::entries(size)) return {};
  // The list owns the table, and outlives the options.
  return {std::move(column),
          {active.begin(), active.end()},
          {std::shared_ptr<void>(), table.data()},
          as_vector(field(list, "centre")),
          as_vector(field(list, "scale"))};
}

Rcpp::RObject snapshot_to_r(const Snapshot& snapshot) {
  if (snapshot.column.empty()) return R_NilValue;
  const Index entries = SymmetricMatrix::entries(size_of(snapshot.column));
  Rcpp::NumericMatrix table = Rcpp::no_init(kernels::kStripRows, entries / kernels::kStripRows);
  std::copy_n(snapshot.table.get(), entries, table.begin());
  using Rcpp::Named;
  return Rcpp::List::create(
      Named("column") = to_one_based(snapshot.column),
      Named("active") = Rcpp::LogicalVector(snapshot.active.begin(), snapshot.active.end()),
      Named("table") = table, Named("centre") = to_r(snapshot.centre),
      Named("scale") = to_r(snapshot.scale));
}

WarmStart as_warm_start(const Rcpp::List& list) {
  WarmStart start;
  start.beta = {from_one_based(field(list, "index")),
                Rcpp::as<std::vector<double>>(field(list, "value"))};
  start.lambda = number(list, "lambda", 0);
  if (field(list, "snapshot") != R_NilValue) start.snapshot = as_snapshot(field(list, "snapshot"));
  start.changed_weights = as_vector(field(list, "changed_weights"));
  if (start.changed_weights.size() > 0) start.changed_rows = as_matrix(field(list, "changed_rows"));
  return start;
}

}  // namespace

LassoPath solve_lasso(const Matrix& x, const VectorView& y, const LassoOptions& options,
                      Runtime& runtime) {
  return lasso_path(x, y, options, runtime);
}

LassoOptions as_lasso_options(const Rcpp::List& list) {
  LassoOptions options;
  options.lambda = as_vector(field(list, "lambda"));
  options.nlambda =
      static_cast<Index>(number(list, "nlambda", static_cast<double>(options.nlambda)));
  options.lambda_min_ratio = number(list, "lambda_min_ratio", options.lambda_min_ratio);
  options.alpha = number(list, "alpha", options.alpha);
  options.weights = as_vector(field(list, "weights"));
  options.penalty_factor = as_vector(field(list, "penalty_factor"));
  options.lower_limits = as_vector(field(list, "lower_limits"));
  options.upper_limits = as_vector(field(list, "upper_limits"));
  options.dfmax = static_cast<Index>(std::min<double>(number(list, "dfmax", INT_MAX), INT_MAX));
  options.standardize = number(list, "standardize", 1) != 0;
  options.intercept = number(list, "intercept", 1) != 0;
  options.tol = number(list, "tol", options.tol);
  options.keep_snapshot = number(list, "keep_snapshot", 0) != 0;
  if (field(list, "start") != R_NilValue) options.start = as_warm_start(field(list, "start"));
  return options;
}

SparseSlots::SparseSlots(const std::vector<SparseVector>& columns) : starts(size_of(columns) + 1) {
  Index nonzeros = 0;
  for (const SparseVector& beta : columns) nonzeros += size_of(beta.index);
  if (nonzeros > INT_MAX) throw LimitError("The path has more nonzeros than a dgCMatrix holds.");
  rows = Rcpp::IntegerVector(Rcpp::no_init(nonzeros));
  values = Rcpp::NumericVector(Rcpp::no_init(nonzeros));
  for (Index k = 0; k < size_of(columns); ++k) {
    const SparseVector& beta = columns[k];
    std::copy(beta.index.begin(), beta.index.end(), rows.begin() + starts[k]);
    std::copy(beta.value.begin(), beta.value.end(), values.begin() + starts[k]);
    starts[k + 1] = starts[k] + static_cast<int>(beta.index.size());
  }
}

Rcpp::List to_r(const LassoPath& path) {
  const auto [rows, starts, values] = SparseSlots(path.beta);
  using Rcpp::Named;
  return Rcpp::List::create(
      Named("lambda") = path.lambda, Named("intercept") = path.intercept, Named("kkt") = path.kkt,
      Named("mean_square") = path.mean_square, Named("null_mean_square") = path.null_mean_square,
      Named("i") = rows, Named("p") = starts, Named("x") = values, Named("dual") = to_r(path.dual),
      Named("snapshot") = snapshot_to_r(path.snapshot), Named("interpolates") = path.interpolates,
      Named("rank") = rank_to_r(path.rank), Named("work") = R_NilValue,
      Named("swept") = static_cast<double>(path.swept));
}

}  // namespace interpolasso::glue

namespace glue = interpolasso::glue;

// [[Rcpp::export(rng = false)]]
Rcpp::List lasso_path_cpp(SEXP x, SEXP y, const Rcpp::List& options, int threads, SEXP progress) {
  interpolasso::Runtime runtime = glue::steered_runtime(threads, progress);
  Rcpp::List path = glue::to_r(glue::solve_lasso(*glue::as_matrix(x), glue::as_vector(y),
                                                 glue::as_lasso_options(options), runtime));
  path["work"] = glue::to_r(runtime.log());
  return path;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List lasso_knots_cpp(SEXP x, SEXP y, const Rcpp::List& options, double lowest, int threads,
                           SEXP progress) {
  interpolasso::Runtime runtime(threads, glue::monitor(progress));
  const std::vector<interpolasso::Knot> knots = interpolasso::lasso_knots(
      *glue::as_matrix(x), glue::as_vector(y), glue::as_lasso_options(options), lowest, runtime);
  const interpolasso::Index count = interpolasso::size_of(knots);
  Rcpp::NumericVector lambda(count);
  Rcpp::IntegerVector column(count);
  Rcpp::LogicalVector enters(count);
  for (interpolasso::Index k = 0; k < count; ++k) {
    lambda[k] = knots[k].lambda;
    column[k] = static_cast<int>(knots[k].column + 1);
    enters[k] = static_cast<int>(knots[k].enters);
  }
  return Rcpp::List::create(Rcpp::Named("lambda") = lambda, Rcpp::Named("column") = column,
                            Rcpp::Named("enters") = enters);
}
