// A RowSummary as an R list of weight, mean, remainder and factor.
#ifndef INTERPOLASSO_SRC_STREAM_H_
#define INTERPOLASSO_SRC_STREAM_H_

#include "glue.h"

#include "interpolasso/stream/row_summary.h"

namespace interpolasso::glue {

// `columns` counts those of X.
RowSummary as_summary(const Rcpp::List& list, Index columns);

Rcpp::List to_r(const RowSummary& summary);

}  // namespace interpolasso::glue

#endif  // INTERPOLASSO_SRC_STREAM_H_
