// C += alpha A'B for a B wide enough to repay transposing it. Entries of A, read in place, are
// broadcast against rows of B, which takes half the loads of dot products.

template <Index kVectors, bool kShifted>
INTERPOLASSO_TARGET void cross_wide_tile(Index rows, const Columns& a, Index first,
                                         const double* packed, bool fetch, double* result) {
  const double* column[kTileColumns];
  double shift[kTileColumns];
  Lanes sum[kTileColumns * kVectors];
  INTERPOLASSO_UNROLL
  for (Index k = 0; k < kTileColumns * kVectors; ++k) {
    const Index i = std::min(first + k / kVectors, a.count - 1);
    column[k / kVectors] = a[i];
    shift[k / kVectors] = a.shift_of(i);
    sum[k] = Lanes{};
  }
  // Each row fetches one cache line, so the next tile's columns arrive as this one ends.
  const Index stretch = ceil_divide(rows, kTileColumns);
  for (Index part = 0, row = 0; part < kTileColumns; ++part) {
    const double* upcoming = fetch ? a[std::min(first + kTileColumns + part, a.count - 1)] : packed;
    const Index step = fetch ? kTileColumns : 0;
    for (const Index end = std::min(rows, row + stretch); row < end; ++row, upcoming += step) {
      __builtin_prefetch(upcoming, 0, 2);
      INTERPOLASSO_UNROLL
      for (Index k = 0; k < kTileColumns * kVectors; ++k) {
        Lanes value = broadcast(column[k / kVectors][row]);
        if (kShifted) value -= shift[k / kVectors];
        sum[k] += value * load(packed + (row * kVectors + k % kVectors) * kLanes);
      }
    }
  }
  INTERPOLASSO_UNROLL
  for (Index k = 0; k < kTileColumns * kVectors; ++k) {
    store(result + k / kVectors * kTileRows + k % kVectors * kLanes, sum[k]);
  }
}

template <bool kShifted, Index kVectors = kTileVectors, typename... Arguments>
INTERPOLASSO_INLINE void cross_wide_tile_of(Index width, const Arguments&... arguments) {
  if constexpr (kVectors > 1) {
    if (width <= (kVectors - 1) * kLanes) {
      return cross_wide_tile_of<kShifted, kVectors - 1>(width, arguments...);
    }
  }
  cross_wide_tile<kVectors, kShifted>(arguments...);
}

// Lays out at most kTileRows columns row by row. The last one is repeated to fill a register.
INTERPOLASSO_TARGET inline void pack_rows(Index rows, const Columns& b, double* packed) {
  const Index padded = round_up(b.count, kLanes);
  for (Index begin = 0; begin < padded; begin += kLanes) {
    const double* column[kLanes];
    for (Index j = 0; j < kLanes; ++j) column[j] = b[std::min(begin + j, b.count - 1)];
    for (Index row = 0; row < rows; ++row) {
      Lanes entries{};
      INTERPOLASSO_UNROLL
      for (Index j = 0; j < kLanes; ++j) entries[j] = column[j][row];
      store(packed + row * padded + begin, entries);
    }
  }
}

INTERPOLASSO_TARGET inline void cross_wide(Index rows, const Columns& a, const Columns& b,
                                           double alpha, double* c, Index c_stride) {
  if (rows == 0 || b.count <= kLanes / 2) return cross(rows, a, b, alpha, c, c_stride);
  constexpr Index kPackedSize = 61440, kMostColumns = 5 * kTileRows;
  const Index block_columns =
      round_up(ceil_divide(b.count, ceil_divide(b.count, kMostColumns)), kLanes);
  const Index most_rows = std::min<Index>(1024, kPackedSize / block_columns);
  const Index block_rows = ceil_divide(rows, ceil_divide(rows, most_rows));
  const Scratch packed(block_rows * block_columns);
  double result[kTileColumns * kTileRows];
  for (Index begin = 0; begin < b.count; begin += block_columns) {
    const Index columns = std::min(block_columns, b.count - begin);
    for (Index row = 0; row < rows; row += block_rows) {
      const Index height = std::min(block_rows, rows - row);
      for (Index j = 0; j < columns; j += kTileRows) {
        pack_rows(height,
                  b.slice(begin + j, begin + std::min(columns, j + kTileRows)).from_row(row),
                  packed.data() + j * height);
      }
      const Columns left = a.from_row(row);
      for (Index first = 0; first < a.count; first += kTileColumns) {
        for (Index j = 0; j < columns; j += kTileRows) {
          const Index width = std::min(kTileRows, columns - j);
          const double* right = packed.data() + j * height;
          if (a.shift != nullptr) {
            cross_wide_tile_of<true>(width, height, left, first, right, j == 0, +result);
          } else {
            cross_wide_tile_of<false>(width, height, left, first, right, j == 0, +result);
          }
          const Index count = std::min(kTileColumns, a.count - first);
          for (Index k = 0; k < width; ++k) {
            double* to = c + first + (begin + j + k) * c_stride;
            INTERPOLASSO_UNROLL
            for (Index i = 0; i < kTileColumns; ++i) {
              if (i < count) to[i] += alpha * result[i * kTileRows + k];
            }
          }
        }
      }
    }
  }
}
