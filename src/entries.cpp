// Copies, compares and summarises the entries of X, however it is stored.
#include "glue.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <vector>

using namespace interpolasso;

namespace {

// A segment of this many entries stays in the fastest cache.
constexpr Index kSegment = 2048;
using Segment = std::array<double, kSegment>;

// Calls visit(column, first, count) on segments that cover x, in the order of its storage.
template <typename Visit>
void for_each_segment(const Matrix& x, const Visit& visit) {
  constexpr Index kEntriesBetweenPolls = Index{1} << 20;
  Runtime runtime(1, glue::monitor(R_NilValue));
  Index unpolled = 0;
  for (Index j = 0; j < x.cols(); ++j) {
    for (Index first = 0; first < x.rows(); first += kSegment) {
      const Index count = std::min(kSegment, x.rows() - first);
      visit(j, first, count);
      unpolled += count;
      if (unpolled < kEntriesBetweenPolls) continue;
      runtime.poll();
      unpolled = 0;
    }
  }
}

// One step of a hash, in integer arithmetic so that all machines agree. Stored fits hold its
// results, so it must never change. It is one-to-one in each argument, and the rotation brings down
// the high bits, in which alone small whole numbers differ.
std::uint64_t mix(std::uint64_t hash, double value) {
  constexpr std::uint64_t kOddMultiplier = 0x9E3779B97F4A7C15;
  constexpr int kRotation = 29;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  const std::uint64_t product = (hash ^ bits) * kOddMultiplier;
  return product << kRotation | product >> (64 - kRotation);
}

// As much of a hash as a double holds exactly, after two steps that spread all its bits there.
double as_fingerprint(std::uint64_t hash) {
  constexpr int kSurplusBits = 64 - std::numeric_limits<double>::digits;
  return static_cast<double>(mix(mix(hash, 1), 1) >> kSurplusBits);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector row_fingerprints_cpp(SEXP x) {
  const auto matrix = glue::as_matrix(x);
  std::vector<std::uint64_t> hashes(matrix->rows(), 1);
  Segment segment;
  for_each_segment(*matrix, [&](Index column, Index first, Index count) {
    matrix->copy_segment(column, first, count, segment.data());
    std::uint64_t* own = hashes.data() + first;
    for (Index i = 0; i < count; ++i) own[i] = mix(own[i], segment[i]);
  });
  Rcpp::NumericVector fingerprints = Rcpp::no_init(matrix->rows());
  std::transform(hashes.begin(), hashes.end(), fingerprints.begin(), as_fingerprint);
  return fingerprints;
}

// Missing values equal one another.
// [[Rcpp::export(rng = false)]]
bool same_entries_cpp(SEXP left, SEXP right) {
  const auto x = glue::as_matrix(left), y = glue::as_matrix(right);
  if (x->rows() != y->rows() || x->cols() != y->cols()) return false;
  const auto equal = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  bool same = true;
  Segment of_x, of_y;
  for_each_segment(*x, [&](Index column, Index first, Index count) {
    if (!same) return;
    x->copy_segment(column, first, count, of_x.data());
    y->copy_segment(column, first, count, of_y.data());
    same = std::equal(of_x.begin(), of_x.begin() + count, of_y.begin(), equal);
  });
  return same;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix dense_copy_cpp(SEXP x, SEXP dimnames) {
  const auto matrix = glue::as_matrix(x);
  Rcpp::NumericMatrix copy = Rcpp::no_init(matrix->rows(), matrix->cols());
  for (Index j = 0; j < matrix->cols(); ++j) {
    matrix->copy_column(j, copy.begin() + j * matrix->rows());
  }
  copy.attr("dimnames") = dimnames;
  return copy;
}

// The weighted standard deviations of these columns, which count from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector column_spreads_cpp(SEXP x, SEXP columns, SEXP row_weights) {
  const auto matrix = glue::as_matrix(x);
  const auto given = glue::as_vector(row_weights);
  const double total = given.size() == 0 ? static_cast<double>(matrix->rows()) : given.sum();
  const RowWeights weights{given.data(), total};
  // Measured from a row that counts, a column keeps its digits in one pass.
  const Index heaviest = std::max_element(given.data(), given.data() + given.size()) - given.data();
  const Indices chosen = glue::from_one_based(columns);
  Rcpp::NumericVector spreads(chosen.size());
  std::transform(chosen.begin(), chosen.end(), spreads.begin(), [&](Index j) {
    const kernels::Sums sums = matrix->sums(j, matrix->entry(heaviest, j), weights);
    const double mean = sums.linear / total;
    return std::sqrt(std::max(sums.square / total - mean * mean, 0.0));
  });
  return spreads;
}
