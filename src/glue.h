// What every source file needs to pass between R and the core.
#ifndef INTERPOLASSO_SRC_GLUE_H_
#define INTERPOLASSO_SRC_GLUE_H_

#include <Rcpp/Lightest>

#include <memory>

#include "interpolasso/base/runtime.h"
#include "interpolasso/base/types.h"
#include "interpolasso/design/matrix.h"

namespace interpolasso::glue {

// Checks for interrupts, and calls `progress` from progress_reporter() unless it is NULL.
Runtime::Monitor monitor(SEXP progress);

// A Runtime with that monitor, steered by the option interpolasso.engines.
Runtime steered_runtime(int threads, SEXP progress);

// A fit's field `work`.
Rcpp::List to_r(const WorkLog& log);

// Reads x in place, so x must outlive the result.
std::unique_ptr<Matrix> as_matrix(SEXP x);

// Views a double vector. NULL is empty.
Eigen::Map<const Vector> as_vector(SEXP values);

// NULL where the list has no such element.
SEXP field(SEXP list, const char* name);

// The positions in an integer vector, less 1.
Indices from_one_based(SEXP positions);
Rcpp::IntegerVector to_one_based(const Indices& indices);

Rcpp::NumericVector to_r(const VectorView& values);
Rcpp::NumericMatrix to_r_matrix(const Block& values);

}  // namespace interpolasso::glue

#endif  // INTERPOLASSO_SRC_GLUE_H_
