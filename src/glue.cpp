#include "glue.h"

#include <cstring>

#include "interpolasso/base/memory.h"
#include "interpolasso/path/default_ratio.h"

namespace interpolasso::glue {
namespace {

// R leaves by a jump, for an interrupt or for a time limit's error. The jump becomes an exception,
// and Rcpp resumes it once the C++ stack has unwound. Rcpp::checkUserInterrupt() would hide the
// user's handlers from R, and turn either into an interrupt.
void let_r_interrupt() {
  Rcpp::unwindProtect([]() -> SEXP {
    R_CheckUserInterrupt();
    return R_NilValue;
  });
}

}  // namespace

Runtime::Monitor monitor(SEXP progress) {
  return [progress](double fraction) {
    let_r_interrupt();
    if (progress != R_NilValue) Rcpp::Function{progress}(fraction);
  };
}

Runtime steered_runtime(int threads, SEXP progress) {
  Runtime runtime(threads, monitor(progress));
  SEXP steering = Rf_GetOption1(Rf_install("interpolasso.engines"));
  SEXP names = Rf_getAttrib(steering, R_NamesSymbol);
  for (Index k = 0; TYPEOF(steering) == LGLSXP && k < Rf_xlength(names); ++k) {
    runtime.log().steering[CHAR(STRING_ELT(names, k))] = LOGICAL_ELT(steering, k) != 0;
  }
  return runtime;
}

Rcpp::List to_r(const WorkLog& log) {
  return Rcpp::List::create(Rcpp::Named("engines") = log.engines,
                            Rcpp::Named("pivots") = static_cast<double>(log.pivots),
                            Rcpp::Named("passes") = static_cast<double>(log.passes));
}

Eigen::Map<const Vector> as_vector(SEXP values) {
  if (values == R_NilValue) return {nullptr, 0};
  if (TYPEOF(values) != REALSXP) throw InputError("A vector of doubles was expected.");
  return {REAL_RO(values), Rf_xlength(values)};
}

SEXP field(SEXP list, const char* name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (Index k = 0; k < Rf_xlength(names); ++k) {
    if (std::strcmp(CHAR(STRING_ELT(names, k)), name) == 0) return VECTOR_ELT(list, k);
  }
  return R_NilValue;
}

Indices from_one_based(SEXP positions) {
  Indices indices;
  for (const int position : Rcpp::IntegerVector(positions)) indices.push_back(Index{position} - 1);
  return indices;
}

Rcpp::IntegerVector to_one_based(const Indices& indices) {
  Rcpp::IntegerVector positions(indices.begin(), indices.end());
  for (int& position : positions) ++position;
  return positions;
}

Rcpp::NumericVector to_r(const VectorView& values) {
  return {values.data(), values.data() + values.size()};
}

Rcpp::NumericMatrix to_r_matrix(const Block& values) {
  return {static_cast<int>(values.rows()), static_cast<int>(values.cols()), values.data()};
}

}  // namespace interpolasso::glue

// [[Rcpp::export(rng = false)]]
void require_memory_cpp(double doubles, const std::string& what) {
  interpolasso::require_memory(doubles, what.c_str());
}

// [[Rcpp::export(rng = false)]]
double default_lambda_ratio_cpp(double rows, double cols) {
  return interpolasso::default_lambda_ratio(rows, cols);
}

// For tests, which lay out a system's files below the folder `root`.
// [[Rcpp::export(rng = false)]]
double cgroup_limit_cpp(const std::string& root) {
  return interpolasso::cgroup::memory_limit(root);
}
