// Vectors in single precision with a line of 16 lanes for each entry, and the matrices that the
// kernels multiply them by.
#ifndef INTERPOLASSO_LINALG_LINES_H_
#define INTERPOLASSO_LINALG_LINES_H_

#include <array>
#include <boost/align/aligned_allocator.hpp>
#include <vector>

#include "interpolasso/base/rounding.h"
#include "interpolasso/base/types.h"
#include "interpolasso/kernels/kernels.h"

namespace interpolasso {

using kernels::kGroup;
using kernels::kLineWidth;
using kernels::Line;

template <typename Value>
using AlignedVector = std::vector<Value, boost::alignment::aligned_allocator<Value, alignof(Line)>>;
using Lines = AlignedVector<Line>;
using GroupLines = std::array<Line, kGroup>;
using LineValues = Eigen::Array<float, kLineWidth, 1>;
using LineDoubles = Eigen::Array<double, kLineWidth, 1>;
// See kernels::kGroup.
using Slab = Eigen::Matrix<float, Eigen::Dynamic, kGroup, Eigen::RowMajor>;

inline Eigen::Map<LineValues> values(Line& line) { return Eigen::Map<LineValues>(line.lane); }
inline Eigen::Map<const LineValues> values(const Line& line) {
  return Eigen::Map<const LineValues>(line.lane);
}
inline Line filled(float value) {
  Line line{};
  values(line) = value;
  return line;
}

// y <- a x + b y.
inline void mix(Index rows, double a, const Line* x, double b, Line* y) {
  kernels::active().coordinate.mix(rows, filled(static_cast<float>(a)), x,
                                   filled(static_cast<float>(b)), y);
}

inline void narrow(const LineDoubles& from, Line& to) {
  const LineDoubles within = from.max(-rounding::kLargestFloat).min(rounding::kLargestFloat);
  for (Index lane = 0; lane < kLineWidth; ++lane) to.lane[lane] = static_cast<float>(within[lane]);
}

// Appends a column of so many rows, times `scale`. The zeros that pad it have kNonzeroRun rows of
// their own after those, so that no store waits for another.
inline void append_padded(const SparseVector& column, double scale, Index rows,
                          std::vector<kernels::Nonzero>& nonzeros) {
  const Index count = size_of(column.index), padded = round_up(count, kernels::kNonzeroRun);
  nonzeros.resize(nonzeros.size() + padded);
  kernels::Nonzero* to = nonzeros.data() + size_of(nonzeros) - padded;
  for (Index k = 0; k < count; ++k) {
    to[k] = {static_cast<int>(column.index[k]), static_cast<float>(scale * column.value[k])};
  }
  for (Index k = count; k < padded; ++k) to[k].row = static_cast<int>(rows + k - count);
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_LINES_H_
