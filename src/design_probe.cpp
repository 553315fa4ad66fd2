// Shows every operation of Design to the conformance test of the matrix back ends.
#include "glue.h"

#include "interpolasso/design/design.h"

// Returns A[, columns] in both its forms, A[, columns]' r and A[, columns] b.
// [[Rcpp::export(rng = false)]]
Rcpp::List probe_design_cpp(SEXP x, SEXP weights, bool standardize, bool intercept,
                            const std::vector<int>& columns, SEXP r, SEXP b, int threads) {
  using namespace interpolasso;
  const auto matrix = glue::as_matrix(x);
  Runtime runtime(threads);
  const Design design(*matrix, {standardize, intercept}, glue::as_vector(weights), runtime);
  Indices chosen;
  for (const int column : columns) chosen.push_back(design.all_columns().at(column - 1));
  const Index n = design.rows(), m = size_of(chosen), width = Rf_ncols(r);
  if (Rf_xlength(r) != n * width || Rf_xlength(b) != m * width) throw InputError("Wrong shapes.");

  Block dense(n, m), sparse = Block::Zero(n, m), cross(m, width), product = Block::Zero(n, width);
  Vector offset(m);
  design.copy_columns(chosen, dense);
  for (Index k = 0; k < m; ++k) {
    SparseVector column;
    offset[k] = design.sparse_column(chosen[k], column);
    for (Index i = 0; i < size_of(column.index); ++i) sparse(column.index[i], k) = column.value[i];
  }
  design.cross(chosen, Eigen::Map<const Block>(glue::as_vector(r).data(), n, width), cross);
  design.add_product(chosen, Eigen::Map<const Block>(glue::as_vector(b).data(), m, width), 1,
                     product);
  using glue::to_r_matrix;
  using Rcpp::Named;
  return Rcpp::List::create(
      Named("dense") = to_r_matrix(dense), Named("sparse") = to_r_matrix(sparse),
      Named("offset") = glue::to_r(offset), Named("cross") = to_r_matrix(cross),
      Named("product") = to_r_matrix(product), Named("norm") = glue::to_r(design.norm()));
}
