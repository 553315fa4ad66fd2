#include "glue.h"

#include "interpolasso/support/memory.h"

namespace interpolasso::glue {

Runtime::Monitor monitor(SEXP progress) {
  return [progress](double fraction) {
    Rcpp::checkUserInterrupt();
    if (progress != R_NilValue) Rcpp::Function{progress}(fraction);
  };
}

Eigen::Map<const Vector> as_vector(SEXP values) {
  if (values == R_NilValue) return {nullptr, 0};
  if (TYPEOF(values) != REALSXP) throw InputError("A vector of doubles was expected.");
  return {REAL_RO(values), Rf_xlength(values)};
}

Rcpp::NumericVector to_r(const VectorView& values) {
  return {values.data(), values.data() + values.size()};
}

}  // namespace interpolasso::glue

// [[Rcpp::export(rng = false)]]
void require_memory_cpp(double doubles, const std::string& what) {
  interpolasso::require_memory(doubles, what.c_str());
}
