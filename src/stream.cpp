// Row streams, for R.
#include "stream.h"

#include "interpolasso/stream/stand_in.h"

using namespace interpolasso;
using Rcpp::Named;

namespace interpolasso::glue {

RowSummary as_summary(const Rcpp::List& list, Index columns) {
  const Index width = columns + 1;
  const auto mean = glue::as_vector(list["mean"]), remainder = glue::as_vector(list["remainder"]);
  const auto factor = glue::as_vector(list["factor"]);
  if (mean.size() != width || remainder.size() != width || factor.size() != width * width) {
    throw InputError("The stream is damaged: the sizes of its parts disagree.");
  }
  return {{Rcpp::as<double>(list["weight"]), mean, remainder},
          Eigen::Map<const Block>(factor.data(), width, width)};
}

Rcpp::List to_r(const RowSummary& summary) {
  return Rcpp::List::create(Named("weight") = summary.centre.weight,
                            Named("mean") = glue::to_r(summary.centre.mean),
                            Named("remainder") = glue::to_r(summary.centre.remainder),
                            Named("factor") = glue::to_r_matrix(summary.factor));
}

}  // namespace interpolasso::glue

// [[Rcpp::export(rng = false)]]
Rcpp::List stream_add_cpp(const Rcpp::List& summary, SEXP x, SEXP y, SEXP weights, double decay,
                          int threads, SEXP progress) {
  Runtime runtime(threads, glue::monitor(progress));
  const auto matrix = glue::as_matrix(x);
  RowSummary result = glue::as_summary(summary, matrix->cols());
  add_rows(result, *matrix, glue::as_vector(y), glue::as_vector(weights), decay, runtime);
  return glue::to_r(result);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List stream_merge_cpp(const Rcpp::List& first, const Rcpp::List& second, int p,
                            double decay = 1) {
  Runtime runtime(1, glue::monitor(R_NilValue));
  RowSummary result = glue::as_summary(first, p);
  merge(result, glue::as_summary(second, p), runtime);
  if (decay < 1) summarising::forget_faded(result);
  return glue::to_r(result);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix stream_stand_in_cpp(const Rcpp::List& summary, int p, double seen) {
  Runtime runtime(1, glue::monitor(R_NilValue));
  return glue::to_r_matrix(stand_in_rows(glue::as_summary(summary, p), seen, runtime));
}
