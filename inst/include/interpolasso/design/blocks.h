// A design in cache-sized dense pieces. With T the taller of A and A', a panel is some rows of T,
// and the Gram matrix T'T is the smaller of A'A and AA'.
#ifndef INTERPOLASSO_DESIGN_BLOCKS_H_
#define INTERPOLASSO_DESIGN_BLOCKS_H_

#include <algorithm>

#include "interpolasso/base/aligned_block.h"
#include "interpolasso/base/tuning.h"
#include "interpolasso/design/design.h"
#include "interpolasso/linalg/gram.h"
#include "interpolasso/linalg/products.h"

namespace interpolasso {

inline bool is_wide(const Design& design) { return design.rows() < design.cols(); }
inline Index short_side(const Design& design) { return std::min(design.rows(), design.cols()); }
inline Index long_side(const Design& design) { return std::max(design.rows(), design.cols()); }

// Whether products with a Design or a Matrix as stored beat those with dense panels of it.
template <typename Stored>
bool is_thinly_stored(const Stored& x) {
  return x.stored() < tuning::kThinDensity * static_cast<double>(x.rows() * x.cols());
}

// Whether its nonzeros are worth visiting one by one.
inline bool is_sparse(const Design& design) {
  return design.stored() <
         tuning::kSparseDensity * static_cast<double>(design.rows() * design.cols());
}

inline Indices index_span(Index first, Index count) {
  Indices span = index_range(count);
  for (Index& index : span) index += first;
  return span;
}

inline Indices nonzero_columns(const Design& design) {
  Indices columns;
  for (Index j = 0; j < design.cols(); ++j) {
    if (design.norm()[j] > 0) columns.push_back(j);
  }
  return columns;
}

inline Block product(const Design& design, const BlockView& b) {
  Block result = Block::Zero(design.rows(), b.cols());
  design.add_product(design.all_columns(), b, 1, result);
  return result;
}

inline Block cross(const Design& design, const BlockView& r) {
  Block result(design.cols(), r.cols());
  design.cross(design.all_columns(), r, result);
  return result;
}

// Not a power of two, which would map all columns to the same cache sets.
inline constexpr Index kPanelRows = 504;

// out = the rows of T from `first` on.
inline void copy_panel(const Design& design, Index first, BlockSpan out) {
  if (!is_wide(design)) return design.copy_rows(first, out);
  constexpr Index kStrip = 8;
  Block strip(design.rows(), kStrip);
  for (Index row = 0; row < out.rows(); row += kStrip) {
    const Index count = std::min(kStrip, out.rows() - row);
    design.copy_columns(index_span(first + row, count), strip.leftCols(count));
    out.middleRows(row, count) = strip.leftCols(count).transpose();
  }
}

// Calls visit(first, panel) down T. A panel has `spare` more columns, which the visitor may fill.
template <typename Visit>
void for_each_panel(const Design& design, Index spare, const Visit& visit) {
  const Index length = long_side(design);
  ++design.runtime().log().passes;
  const AlignedBlock storage(std::min(length, kPanelRows), short_side(design) + spare,
                             "A block of `x`");
  for (Index first = 0; first < length; first += kPanelRows) {
    design.runtime().report(static_cast<double>(first) / static_cast<double>(length));
    BlockSpan panel = storage.view(std::min(length - first, kPanelRows), storage.cols());
    copy_panel(design, first, panel.leftCols(short_side(design)));
    visit(first, panel);
  }
}

// Calls visit(columns, A[, columns]) across A, a few megabytes at a time.
template <typename Visit>
void for_each_column_block(const Design& design, const Visit& visit) {
  const Index width =
      std::clamp<Index>(tuning::kColumnBlockEntries / design.rows(), 1, design.cols());
  Block block(design.rows(), width);
  for (Index first = 0; first < design.cols(); first += width) {
    design.runtime().report(static_cast<double>(first) / static_cast<double>(design.cols()));
    const Indices columns = index_span(first, std::min(width, design.cols() - first));
    design.copy_columns(columns, block.leftCols(size_of(columns)));
    visit(columns, block.leftCols(size_of(columns)));
  }
}

// T'T, of which only the upper triangle is to be read.
inline Block upper_gram(const Design& design) {
  Block gram = Block::Zero(short_side(design), short_side(design));
  if (!is_thinly_stored(design)) {
    for_each_panel(design, 0, [&](Index, const BlockView& panel) {
      add_upper_gram(panel, 1, gram, design.runtime());
    });
    return gram;
  }
  for_each_column_block(design, [&](const Indices& columns, const BlockView& block) {
    if (is_wide(design)) return design.add_product(columns, Block(block.transpose()), 1, gram);
    const Index end = columns.back() + 1;
    design.cross(index_range(end), block, gram.block(0, columns.front(), end, block.cols()));
  });
  return gram;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_BLOCKS_H_
