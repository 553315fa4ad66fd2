// Row streams. A `summary` is a list of weight, mean, remainder and factor, as in RowSummary.
#include "glue.h"

#include "interpolasso/stream/row_summary.h"
#include "interpolasso/stream/stand_in.h"

using namespace interpolasso;
using Rcpp::Named;

namespace {

RowSummary read_summary(const Rcpp::List& list, Index width) {
  const auto mean = glue::as_vector(list["mean"]), remainder = glue::as_vector(list["remainder"]);
  const auto factor = glue::as_vector(list["factor"]);
  if (mean.size() != width || remainder.size() != width || factor.size() != width * width) {
    throw InputError("The stream is damaged: the sizes of its parts disagree.");
  }
  return {{Rcpp::as<double>(list["weight"]), mean, remainder},
          Eigen::Map<const Block>(factor.data(), width, width)};
}

Rcpp::List write_summary(const RowSummary& summary) {
  return Rcpp::List::create(Named("weight") = summary.centre.weight,
                            Named("mean") = glue::to_r(summary.centre.mean),
                            Named("remainder") = glue::to_r(summary.centre.remainder),
                            Named("factor") = glue::to_r_matrix(summary.factor));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List stream_add_cpp(const Rcpp::List& summary, SEXP x, SEXP y, SEXP weights, double decay,
                          int threads, SEXP progress) {
  Runtime runtime(threads, glue::monitor(progress));
  const auto matrix = glue::as_matrix(x);
  RowSummary result = read_summary(summary, matrix->cols() + 1);
  add_rows(result, *matrix, glue::as_vector(y), glue::as_vector(weights), decay, runtime);
  return write_summary(result);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List stream_merge_cpp(const Rcpp::List& first, const Rcpp::List& second, int p,
                            double decay = 1) {
  Runtime runtime(1, glue::monitor(R_NilValue));
  RowSummary result = read_summary(first, p + 1);
  merge(result, read_summary(second, p + 1), runtime);
  if (decay < 1) summarising::forget_faded(result);
  return write_summary(result);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix stream_stand_in_cpp(const Rcpp::List& summary, int p, double seen) {
  Runtime runtime(1, glue::monitor(R_NilValue));
  return glue::to_r_matrix(stand_in_rows(read_summary(summary, p + 1), seen, runtime));
}
