// Chooses the back end that reads an R object in place. The object is one of
//
//   a matrix of doubles, a data frame of vectors of doubles, or a dgCMatrix;
//   the description that big_design() makes of a big.matrix;
//   list(rows = list(part, ...)) or list(columns = list(part, ...)), the parts bound together;
//   list(part = part, from =, to =), those ranges of the part's rows.
#include "glue.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include "big_matrix.h"
#include "interpolasso/base/errors.h"
#include "interpolasso/design/dense_matrix.h"
#include "interpolasso/design/row_ranges.h"
#include "interpolasso/design/sparse_matrix.h"
#include "interpolasso/design/stacked_matrix.h"

namespace interpolasso::glue {
namespace {

// The rows from `begin` up to but not including `end`. Ranges are handed down to the arrays
// themselves, so that they cost nothing later.
struct RowRange {
  Index begin = 0;
  Index end = std::numeric_limits<int>::max();

  Index size() const { return end - begin; }
  RowRange moved(Index by) const { return {begin + by, end + by}; }
  RowRange within(Index rows) const {
    return {std::clamp<Index>(begin, 0, rows), std::clamp<Index>(end, 0, rows)};
  }
};

// The rows of an object that lie in a range, and how many it has in all.
struct Reading {
  std::unique_ptr<Matrix> matrix;
  Index all_rows;
};

Reading read(SEXP x, RowRange range, Mappings& mappings);

Index count_in(SEXP list, const char* name) {
  const int count = Rf_asInteger(field(list, name));
  if (count < 0) throw InputError(std::string("A chunk of `x` has no valid `") + name + "`.");
  return count;
}

Reading read_dense(SEXP x, RowRange range) {
  const Index rows = Rf_nrows(x);
  range = range.within(rows);
  return {std::make_unique<DenseMatrix>(REAL_RO(x) + range.begin, range.size(), Rf_ncols(x), rows),
          rows};
}

Reading read_frame(SEXP x, RowRange range) {
  const Index rows = Rf_xlength(x) > 0 ? Rf_xlength(VECTOR_ELT(x, 0)) : 0;
  range = range.within(rows);
  std::vector<const double*> starts(Rf_xlength(x));
  for (Index j = 0; j < size_of(starts); ++j) {
    const auto column = as_vector(VECTOR_ELT(x, j));
    if (column.size() != rows) throw InputError("The columns of `x` differ in length.");
    starts[j] = column.data() + range.begin;
  }
  return {std::make_unique<DenseMatrix>(std::move(starts), range.size()), rows};
}

// Slots can be assigned without any check, and a wrong one would crash R.
bool is_valid(const CompressedColumns& x, Index entries) {
  if (x.start[0] != 0 || x.start[x.cols] > entries) return false;
  if (!std::is_sorted(x.start, x.start + x.cols + 1)) return false;
  for (Index j = 0; j < x.cols; ++j) {
    int previous = -1;
    for (int k = x.start[j]; k < x.start[j + 1]; previous = x.row[k++]) {
      if (x.row[k] <= previous) return false;
    }
    if (previous >= x.rows) return false;
  }
  return true;
}

Reading read_sparse(SEXP x, RowRange range) {
  const auto slot = [x](const char* name) { return R_do_slot(x, Rf_install(name)); };
  const int* dim = INTEGER_RO(slot("Dim"));
  const CompressedColumns columns{INTEGER_RO(slot("p")), INTEGER_RO(slot("i")), REAL_RO(slot("x")),
                                  dim[0], dim[1]};
  if (Rf_xlength(slot("p")) != columns.cols + 1 ||
      !is_valid(columns, std::min(Rf_xlength(slot("i")), Rf_xlength(slot("x"))))) {
    throw InputError("`x` is not a valid dgCMatrix; methods::validObject() tells why.");
  }
  range = range.within(columns.rows);
  return {std::make_unique<SparseMatrix>(columns, range.begin, range.size()), columns.rows};
}

Reading read_big(SEXP x, RowRange range, Mappings& mappings) {
  const Index rows = count_in(x, "nrow");
  range = range.within(rows);
  const BigLayout layout{Rcpp::as<std::vector<std::string>>(field(x, "sources")),
                         Rcpp::as<bool>(field(x, "in_file")),
                         Rcpp::as<std::string>(field(x, "type")),
                         count_in(x, "stride"),
                         count_in(x, "row_offset") + range.begin,
                         range.size(),
                         count_in(x, "column_offset"),
                         count_in(x, "ncol")};
  return {map_big_matrix(layout, mappings), rows};
}

Reading stack_rows(Index count, RowRange range,
                   const std::function<Reading(Index, RowRange)>& read_part) {
  Chunks chunks;
  Index rows = 0;
  for (Index k = 0; k < count; ++k) {
    Reading part = read_part(k, range.moved(-rows));
    rows += part.all_rows;
    const bool last_chance = chunks.empty() && k + 1 == count;
    if (part.matrix->rows() > 0 || last_chance) chunks.push_back(std::move(part.matrix));
  }
  if (chunks.size() == 1) return {std::move(chunks[0]), rows};
  return {std::make_unique<RowStack>(std::move(chunks)), rows};
}

// The ranges that `from` and `to` give, of a part with this many rows.
std::vector<RowRange> listed_ranges(SEXP x, Index rows) {
  // count_in() refuses an end that is absent.
  for (const char* end : {"from", "to"}) count_in(x, end);
  const Rcpp::IntegerVector from(field(x, "from")), to(field(x, "to"));
  std::vector<RowRange> ranges(std::min(from.size(), to.size()));
  for (Index k = 0; k < size_of(ranges); ++k) {
    ranges[k] = {Index{from[k]} - 1, to[k]};
    if (ranges[k].begin < 0 || ranges[k].size() < 0 || ranges[k].end > rows) {
      throw InputError("A range of rows lies outside its chunk of `x`.");
    }
  }
  return ranges;
}

Reading read_ranges(SEXP x, RowRange range, Mappings& mappings) {
  // Up to this many ranges are read in place, and more are gathered.
  constexpr Index kMostStackedRanges = 32;
  SEXP part = field(x, "part");
  Reading whole = read(part, RowRange{}, mappings);
  const std::vector<RowRange> ranges = listed_ranges(x, whole.all_rows);
  const auto rows_in = [&](Index k, RowRange wanted) {
    return wanted.within(ranges[k].size()).moved(ranges[k].begin);
  };
  if (size_of(ranges) <= kMostStackedRanges) {
    return stack_rows(size_of(ranges), range, [&](Index k, RowRange wanted) {
      return Reading{read(part, rows_in(k, wanted), mappings).matrix, ranges[k].size()};
    });
  }
  auto gathered = std::make_unique<RowRanges>(std::move(whole.matrix));
  Index rows = 0;
  for (Index k = 0; k < size_of(ranges); ++k) {
    const RowRange own = rows_in(k, range.moved(-rows));
    gathered->append(own.begin, own.size());
    rows += ranges[k].size();
  }
  return {std::move(gathered), rows};
}

Reading read_rows(SEXP parts, RowRange range, Mappings& mappings) {
  return stack_rows(Rf_xlength(parts), range, [&](Index k, RowRange wanted) {
    return read(VECTOR_ELT(parts, k), wanted, mappings);
  });
}

Reading read_columns(SEXP parts, RowRange range, Mappings& mappings) {
  Chunks chunks;
  Index rows = 0;
  for (Index k = 0; k < Rf_xlength(parts); ++k) {
    Reading part = read(VECTOR_ELT(parts, k), range, mappings);
    rows = part.all_rows;
    chunks.push_back(std::move(part.matrix));
  }
  if (chunks.size() == 1) return {std::move(chunks[0]), rows};
  return {std::make_unique<ColumnStack>(std::move(chunks)), rows};
}

Reading read(SEXP x, RowRange range, Mappings& mappings) {
  if (TYPEOF(x) == REALSXP && Rf_isMatrix(x)) return read_dense(x, range);
  if (Rf_isS4(x) && Rf_inherits(x, "dgCMatrix")) return read_sparse(x, range);
  if (TYPEOF(x) == VECSXP) {
    if (Rf_inherits(x, "data.frame")) return read_frame(x, range);
    if (Rf_inherits(x, "interpolasso_big")) return read_big(x, range, mappings);
    if (field(x, "part") != R_NilValue) return read_ranges(x, range, mappings);
    SEXP rows = field(x, "rows"), columns = field(x, "columns");
    if (TYPEOF(rows) == VECSXP) return read_rows(rows, range, mappings);
    if (TYPEOF(columns) == VECSXP) return read_columns(columns, range, mappings);
  }
  throw InputError("`x` is not a matrix of doubles, a dgCMatrix, a big.matrix or chunks of them.");
}

}  // namespace

std::unique_ptr<Matrix> as_matrix(SEXP x) {
  Mappings mappings;
  std::unique_ptr<Matrix> matrix = read(x, RowRange{}, mappings).matrix;
  matrix->set_removed_means(as_vector(Rf_getAttrib(x, Rf_install("interpolasso_means"))));
  return matrix;
}

}  // namespace interpolasso::glue
