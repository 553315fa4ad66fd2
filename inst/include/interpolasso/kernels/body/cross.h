// C += alpha A'B as tiles of dot products, which read both matrices in place. An entry's rounding
// does not depend on its tile, so threads may split A's columns anywhere.

inline constexpr Index kCrossHeight = 4;
inline constexpr Index kCrossWidth = kRegisters == 32 ? 6 : 2;

// The columns of A in one tile, and those of the next, to be fetched meanwhile.
struct CrossPanel {
  const double* column[kCrossHeight];
  const double* upcoming[kCrossHeight];
  double shift[kCrossHeight];
  Index height;
};

template <Index kWidth, bool kShifted, bool kLast>
INTERPOLASSO_INLINE void cross_step(const CrossPanel& a, const double* const* b, Index row,
                                    Index fresh, Lanes (&sum)[kWidth][kCrossHeight]) {
  Lanes left[kCrossHeight];
  INTERPOLASSO_UNROLL
  for (Index i = 0; i < kCrossHeight; ++i) {
    left[i] = load(a.column[i] + row);
    if (kShifted) left[i] -= a.shift[i];
    if (kLast) left[i] = keep_last(left[i], fresh);
  }
  INTERPOLASSO_UNROLL
  for (Index j = 0; j < kWidth; ++j) {
    const Lanes right = load(b[j] + row);
    INTERPOLASSO_UNROLL
    for (Index i = 0; i < kCrossHeight; ++i) sum[j][i] += left[i] * right;
  }
}

template <Index kWidth, bool kShifted, Index kFetched>
INTERPOLASSO_INLINE Index cross_rows(Index rows, const CrossPanel& a, const double* const* b,
                                     const double* const* upcoming,
                                     Lanes (&sum)[kWidth][kCrossHeight]) {
  Index row = 0;
  for (; row + kLanes <= rows; row += kLanes) {
    INTERPOLASSO_UNROLL
    for (Index i = 0; i < kFetched; ++i) __builtin_prefetch(upcoming[i] + row, 0, 2);
    cross_step<kWidth, kShifted, false>(a, b, row, 0, sum);
  }
  return row;
}

// Meanwhile the tile fetches `fetched` columns of the next panel, from `upcoming` on.
template <Index kWidth, bool kShifted>
INTERPOLASSO_TARGET void cross_tile(Index rows, const CrossPanel& a, const double* const* b,
                                    const double* const* upcoming, Index fetched, double alpha,
                                    double* c, Index c_stride) {
  Lanes sum[kWidth][kCrossHeight];
  INTERPOLASSO_UNROLL
  for (Index k = 0; k < kWidth * kCrossHeight; ++k) {
    sum[k / kCrossHeight][k % kCrossHeight] = Lanes{};
  }
  Index row = 0;
  if (fetched == 4) row = cross_rows<kWidth, kShifted, 4>(rows, a, b, upcoming, sum);
  if (fetched == 2) row = cross_rows<kWidth, kShifted, 2>(rows, a, b, upcoming, sum);
  if (fetched == 1) row = cross_rows<kWidth, kShifted, 1>(rows, a, b, upcoming, sum);
  if (row < rows) cross_step<kWidth, kShifted, true>(a, b, rows - kLanes, rows - row, sum);
  INTERPOLASSO_UNROLL
  for (Index j = 0; j < kWidth; ++j) {
    Lanes totals[2] = {add_pairs(sum[j][0], sum[j][1]), add_pairs(sum[j][2], sum[j][3])};
    if (kLanes >= 4) totals[0] = add_pairs(totals[0], totals[1]);
    if (kLanes == 8) totals[0] = add_pairs(totals[0], totals[0]);
    INTERPOLASSO_UNROLL
    for (Index i = 0; i < kCrossHeight; ++i) {
      if (i < a.height) c[i + j * c_stride] += alpha * totals[i / kLanes][i % kLanes];
    }
  }
}

template <bool kShifted, Index kWidth = kCrossWidth, typename... Arguments>
INTERPOLASSO_INLINE void cross_tile_of(Index width, const Arguments&... arguments) {
  if (width == kWidth) return cross_tile<kWidth, kShifted>(arguments...);
  if constexpr (kWidth > 1) cross_tile_of<kShifted, kWidth - 1>(width, arguments...);
}

INTERPOLASSO_TARGET inline void cross_block(Index rows, const Columns& a, const Columns& b,
                                            double alpha, double* c, Index c_stride) {
  const Index tiles = ceil_divide(b.count, kCrossWidth);
  for (Index first = 0; first < a.count; first += kCrossHeight) {
    CrossPanel panel;
    panel.height = std::min(kCrossHeight, a.count - first);
    for (Index i = 0; i < kCrossHeight; ++i) {
      const Index column = std::min(first + i, a.count - 1);
      panel.column[i] = a[column];
      panel.shift[i] = a.shift_of(column);
      panel.upcoming[i] = a[std::min(column + kCrossHeight, a.count - 1)];
    }
    for (Index tile = 0, begin = 0; tile < tiles; ++tile) {
      const Index width = std::min(kCrossWidth, b.count - begin);
      const double* right[kCrossWidth];
      for (Index j = 0; j < width; ++j) right[j] = b[begin + j];
      const Index fetched = tiles == 1 ? 4 : (tiles < 4 ? 2 : 1);
      const double* const* next = panel.upcoming + tile * fetched % kCrossHeight;
      double* corner = c + first + begin * c_stride;
      if (a.shift != nullptr) {
        cross_tile_of<true>(width, rows, panel, right, next, fetched, alpha, corner, c_stride);
      } else {
        cross_tile_of<false>(width, rows, panel, right, next, fetched, alpha, corner, c_stride);
      }
      begin += width;
    }
  }
}

INTERPOLASSO_TARGET inline void cross(Index rows, const Columns& a, const Columns& b, double alpha,
                                      double* c, Index c_stride) {
  if (rows < kLanes) {
    for (Index j = 0; j < b.count; ++j) {
      for (Index i = 0; i < a.count; ++i) {
        double sum = 0;
        for (Index row = 0; row < rows; ++row) sum += (a[i][row] - a.shift_of(i)) * b[j][row];
        c[i + j * c_stride] += alpha * sum;
      }
    }
    return;
  }
  // A panel of A stays in the first cache while a block of B streams from the second.
  const Index most_rows = b.count <= kCrossWidth ? 4096 : 640;
  const Index block_rows = round_up(ceil_divide(rows, ceil_divide(rows, most_rows)), kLanes);
  const Index most_columns = std::max<Index>(1, 49152 / block_rows / kCrossWidth) * kCrossWidth;
  for (Index row = 0; row < rows; row += block_rows) {
    for (Index begin = 0; begin < b.count; begin += most_columns) {
      const Columns right = b.slice(begin, std::min(b.count, begin + most_columns));
      cross_block(std::min(block_rows, rows - row), a.from_row(row), right.from_row(row), alpha,
                  c + begin * c_stride, c_stride);
    }
  }
}
