// Work on thousands of columns that R's own functions do several times more slowly.
#include "glue.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <utility>
#include <vector>

#include "interpolasso/base/errors.h"

// The pieces are vectors or matrices of numbers, which fill the result's columns in turn.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix bind_columns_cpp(const Rcpp::List& pieces, int rows, int columns,
                                     SEXP dimnames) {
  R_xlen_t entries = 0;
  for (SEXP piece : pieces) entries += Rf_xlength(piece);
  if (entries != R_xlen_t{rows} * columns) {
    throw interpolasso::InputError("The columns do not have the size that the fit expects.");
  }
  Rcpp::NumericMatrix result = Rcpp::no_init(rows, columns);
  interpolasso::Runtime runtime(1, interpolasso::glue::monitor(R_NilValue));
  double* out = result.begin();
  for (SEXP piece : pieces) {
    runtime.poll();
    const Rcpp::NumericVector values(piece);
    out = std::copy(values.begin(), values.end(), out);
  }
  result.attr("dimnames") = dimnames;
  return result;
}

// The slots of a dgCMatrix that has `first` above the rows of `matrix`.
// [[Rcpp::export(rng = false)]]
Rcpp::List prepend_row_cpp(const Rcpp::NumericVector& first, const Rcpp::S4& matrix) {
  const Rcpp::IntegerVector rows = matrix.slot("i"), starts = matrix.slot("p");
  const Rcpp::NumericVector values = matrix.slot("x");
  const R_xlen_t count = rows.size() + first.size() - std::count(first.begin(), first.end(), 0.0);
  Rcpp::IntegerVector new_rows(count), new_starts(starts.size());
  Rcpp::NumericVector new_values = Rcpp::no_init(count);
  int at = 0;
  for (R_xlen_t k = 0; k < first.size(); ++k) {
    if (first[k] != 0) new_values[at++] = first[k];
    const int begin = starts[k], end = starts[k + 1];
    std::copy(values.begin() + begin, values.begin() + end, new_values.begin() + at);
    std::transform(rows.begin() + begin, rows.begin() + end, new_rows.begin() + at,
                   [](int row) { return row + 1; });
    at += end - begin;
    new_starts[k + 1] = at;
  }
  return Rcpp::List::create(Rcpp::Named("i") = new_rows, Rcpp::Named("p") = new_starts,
                            Rcpp::Named("x") = new_values);
}

// The slots of each block of `height` rows, from those of a sparse matrix of `count` such blocks.
// [[Rcpp::export(rng = false)]]
Rcpp::List split_rows_cpp(const Rcpp::IntegerVector& rows, const Rcpp::IntegerVector& starts,
                          const Rcpp::NumericVector& values, int height, int count) {
  // Where each block begins in each column, and where the last one ends.
  const int columns = static_cast<int>(starts.size()) - 1;
  Eigen::MatrixXi cuts(columns, count + 1);
  for (int l = 0; l < columns; ++l) {
    const int *first = rows.begin() + starts[l], *last = rows.begin() + starts[l + 1];
    for (int k = 0; k <= count; ++k)
      cuts(l, k) = static_cast<int>(std::lower_bound(first, last, k * height) - rows.begin());
  }
  Rcpp::List blocks(count);
  for (int k = 0; k < count; ++k) {
    const int size = (cuts.col(k + 1) - cuts.col(k)).sum();
    Rcpp::IntegerVector own_rows = Rcpp::no_init(size), own_starts(starts.size());
    Rcpp::NumericVector own_values = Rcpp::no_init(size);
    for (int l = 0; l < columns; ++l) {
      const int begin = cuts(l, k), end = cuts(l, k + 1), at = own_starts[l];
      std::copy(values.begin() + begin, values.begin() + end, own_values.begin() + at);
      std::transform(rows.begin() + begin, rows.begin() + end, own_rows.begin() + at,
                     [above = k * height](int row) { return row - above; });
      own_starts[l + 1] = at + end - begin;
    }
    blocks[k] = Rcpp::List::create(Rcpp::Named("i") = own_rows, Rcpp::Named("p") = own_starts,
                                   Rcpp::Named("x") = own_values);
  }
  return blocks;
}

// For each column of a sparse matrix, the number of distinct `labels` among its entries' rows.
// The labels are from 1 to their number, and repeat down the rows.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector distinct_counts_cpp(const Rcpp::IntegerVector& rows,
                                        const Rcpp::IntegerVector& starts,
                                        const Rcpp::IntegerVector& labels) {
  const int height = static_cast<int>(labels.size()), *row = rows.begin(), *label = labels.begin();
  Rcpp::IntegerVector counts(starts.size() - 1);
  std::vector<int> last_seen(height + 1, -1);
  for (int l = 0; l < counts.size(); ++l) {
    int count = 0;
    for (int at = starts[l], end = starts[l + 1]; at < end; ++at)
      count += std::exchange(last_seen[label[row[at] % height]], l) != l ? 1 : 0;
    counts[l] = count;
  }
  return counts;
}

// Which columns are bare doubles or, if allowed, integers: no factor, date or matrix.
// [[Rcpp::export(rng = false)]]
Rcpp::LogicalVector is_plain_column_cpp(const Rcpp::List& columns, bool integers = true) {
  Rcpp::LogicalVector plain(columns.size());
  std::transform(columns.begin(), columns.end(), plain.begin(), [integers](SEXP column) {
    const bool numbers = TYPEOF(column) == REALSXP || (integers && TYPEOF(column) == INTSXP);
    return numbers && !Rf_isObject(column) && !Rf_isArray(column);
  });
  return plain;
}

// Which columns are vectors of doubles that surely have no missing value.
// [[Rcpp::export(rng = false)]]
Rcpp::LogicalVector is_complete_column_cpp(const Rcpp::List& columns) {
  Rcpp::LogicalVector complete(columns.size());
  std::transform(columns.begin(), columns.end(), complete.begin(), [](SEXP column) {
    if (TYPEOF(column) != REALSXP || Rf_isObject(column)) return false;
    return !std::isnan(interpolasso::glue::as_vector(column).sum());
  });
  return complete;
}

// [[Rcpp::export(rng = false)]]
Rcpp::LogicalVector is_integer64_column_cpp(const Rcpp::List& columns) {
  Rcpp::LogicalVector wide(columns.size());
  std::transform(columns.begin(), columns.end(), wide.begin(),
                 [](SEXP column) { return Rf_inherits(column, "integer64"); });
  return wide;
}

// The values of bit64's integer64, which keeps each in the bits of a double.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector integer64_values_cpp(const Rcpp::NumericVector& stored) {
  Rcpp::NumericVector values = Rcpp::no_init(stored.size());
  for (R_xlen_t i = 0; i < stored.size(); ++i) {
    std::int64_t value = 0;
    std::memcpy(&value, stored.begin() + i, sizeof value);
    const bool missing = value == std::numeric_limits<std::int64_t>::min();
    values[i] = missing ? NA_REAL : static_cast<double>(value);
  }
  return values;
}

// R itself would copy an object only when R code changes it.
// [[Rcpp::export(rng = false)]]
SEXP deep_copy_cpp(SEXP value) { return Rf_duplicate(value); }
