// C += alpha AB. A narrow B streams A in place, and a wide one packs A into tiles first.

inline constexpr Index kTileVectors = kRegisters == 32 ? 3 : 2;
inline constexpr Index kTileRows = kTileVectors * kLanes;
inline constexpr Index kTileColumns = kRegisters == 32 ? 8 : 6;
inline constexpr Index kStreamWidth = kRegisters == 32 ? 6 : 2;

// Adds kDepth columns of A to kWidth columns of C.
template <Index kDepth, Index kWidth>
INTERPOLASSO_INLINE void stream_columns(Index rows, const Columns& a, Index first, const Strided& b,
                                        double alpha, double* c, Index c_stride) {
  const double *column[kDepth], *upcoming[kDepth];
  double shift[kDepth], factor[kDepth][kWidth];
  INTERPOLASSO_UNROLL
  for (Index i = 0; i < kDepth; ++i) {
    column[i] = a[first + i];
    upcoming[i] = a[std::min(first + i + kDepth, a.count - 1)];
    shift[i] = a.shift_of(first + i);
    INTERPOLASSO_UNROLL
    for (Index j = 0; j < kWidth; ++j) {
      factor[i][j] = alpha * b.data[(first + i) * b.row_step + j * b.column_step];
    }
  }
  Index row = 0;
  for (; row + kLanes <= rows; row += kLanes) {
    Lanes sum[kWidth];
    INTERPOLASSO_UNROLL
    for (Index j = 0; j < kWidth; ++j) sum[j] = load(c + row + j * c_stride);
    INTERPOLASSO_UNROLL
    for (Index i = 0; i < kDepth; ++i) {
      __builtin_prefetch(upcoming[i] + row, 0, 2);
      const Lanes value = load(column[i] + row) - shift[i];
      INTERPOLASSO_UNROLL
      for (Index j = 0; j < kWidth; ++j) sum[j] += value * factor[i][j];
    }
    INTERPOLASSO_UNROLL
    for (Index j = 0; j < kWidth; ++j) store(c + row + j * c_stride, sum[j]);
  }
  for (; row < rows; ++row) {
    for (Index j = 0; j < kWidth; ++j) {
      double sum = c[row + j * c_stride];
      for (Index i = 0; i < kDepth; ++i) sum += (column[i][row] - shift[i]) * factor[i][j];
      c[row + j * c_stride] = sum;
    }
  }
}

template <Index kWidth = kStreamWidth>
INTERPOLASSO_TARGET void combine_narrow(Index rows, const Columns& a, const Strided& b,
                                        double alpha, double* c, Index c_stride) {
  if constexpr (kWidth > 1) {
    if (b.columns < kWidth) return combine_narrow<kWidth - 1>(rows, a, b, alpha, c, c_stride);
  }
  constexpr Index kDepth = 4, kBlockRows = 2048;
  for (Index row = 0; row < rows; row += kBlockRows) {
    const Index height = std::min(kBlockRows, rows - row);
    const Columns part = a.from_row(row);
    Index first = 0;
    for (; first + kDepth <= a.count; first += kDepth) {
      stream_columns<kDepth, kWidth>(height, part, first, b, alpha, c + row, c_stride);
    }
    for (; first < a.count; ++first) {
      stream_columns<1, kWidth>(height, part, first, b, alpha, c + row, c_stride);
    }
  }
}

inline constexpr Index kDirectDepth = 24, kDirectWidth = 16;

// A few columns of A, their rows of alpha B, and a copy of the latest tile of their rows.
struct DirectPart {
  alignas(kLanes * sizeof(double)) double tile[kDirectDepth * kTileRows];
  const double* column[kDirectDepth];
  double shift[kDirectDepth], factors[kDirectDepth * kDirectWidth];
  Index count;
};

// One tile of C. The first in its rows reads A in place, and leaves a copy for the others.
template <Index kWidth, bool kFirst>
INTERPOLASSO_INLINE void direct_tile(DirectPart& part, Index row, Index begin, double* c,
                                     Index c_stride) {
  Lanes sum[kWidth * kTileVectors];
  INTERPOLASSO_UNROLL
  for (Index k = 0; k < kWidth * kTileVectors; ++k) {
    sum[k] = load(c + k / kTileVectors * c_stride + k % kTileVectors * kLanes);
  }
  for (Index i = 0, count = part.count; i < count; ++i) {
    const double* column = part.column[i] + row;
    double* copy = part.tile + i * kTileRows;
    Lanes value[kTileVectors];
    INTERPOLASSO_UNROLL
    for (Index v = 0; v < kTileRows; v += kLanes) {
      if (kFirst && v % Scratch::kLine == 0) __builtin_prefetch(column + 3 * kTileRows + v);
      value[v / kLanes] = kFirst ? load(column + v) - part.shift[i] : load(copy + v);
      if (kFirst) store(copy + v, value[v / kLanes]);
    }
    INTERPOLASSO_UNROLL
    for (Index k = 0; k < kWidth * kTileVectors; ++k) {
      sum[k] += value[k % kTileVectors] * part.factors[i * kDirectWidth + begin + k / kTileVectors];
    }
  }
  INTERPOLASSO_UNROLL
  for (Index k = 0; k < kWidth * kTileVectors; ++k) {
    store(c + k / kTileVectors * c_stride + k % kTileVectors * kLanes, sum[k]);
  }
}

template <bool kFirst, Index kWidth = kTileColumns, typename... Arguments>
INTERPOLASSO_INLINE void direct_tile_of(Index width, DirectPart& part, Arguments... arguments) {
  if (width == kWidth) return direct_tile<kWidth, kFirst>(part, arguments...);
  if constexpr (kWidth > kTileColumns / 2)
    direct_tile_of<kFirst, kWidth - 1>(width, part, arguments...);
}

// The rows [top, end) of A, in whole tiles. `c` points to row `top`.
INTERPOLASSO_TARGET inline void direct_rows(DirectPart& part, Index top, Index end, Index columns,
                                            double* c, Index c_stride) {
  const Index tiles = ceil_divide(columns, kTileColumns), width = columns / tiles,
              wider = columns % tiles;
  for (Index row = top; row < end; row += kTileRows, c += kTileRows) {
    direct_tile_of<true>(width, part, row, 0, c, c_stride);
    for (Index tile = 1, begin = width; tile < tiles; ++tile) {
      const Index own = width + (tile <= wider ? 1 : 0);
      direct_tile_of<false>(own, part, row, begin, c + begin * c_stride, c_stride);
      begin += own;
    }
  }
}

// For a B of a few tiles, which would not repay packing A. The last tile overlaps the one before.
INTERPOLASSO_TARGET inline void combine_direct(Index rows, const Columns& a, const Strided& b,
                                               double alpha, double* c, Index c_stride) {
  for (Index j = 0; rows < kTileRows && j < b.columns; ++j) {
    combine_narrow(rows, a, {b.data + j * b.column_step, b.row_step, 0, 1}, alpha, c + j * c_stride,
                   0);
  }
  constexpr Index kBlockRows = 1008;
  const Index depth = ceil_divide(a.count, ceil_divide(a.count, kDirectDepth));
  const Index whole = rows / kTileRows * kTileRows, last = rows - kTileRows;
  double edge[kTileRows * kDirectWidth] = {};
  for (Index j = 0; whole > 0 && j < b.columns; ++j)
    std::copy_n(c + last + j * c_stride, kTileRows, edge + j * kTileRows);
  DirectPart part;
  for (Index top = 0; top < whole; top += kBlockRows) {
    const Index end = std::min(whole, top + kBlockRows);
    for (Index first = 0; first < a.count; first += depth) {
      part.count = std::min(depth, a.count - first);
      for (Index i = 0; i < part.count; ++i) {
        part.column[i] = a[first + i];
        part.shift[i] = a.shift_of(first + i);
        const double* from = b.data + (first + i) * b.row_step;
        for (Index j = 0; j < b.columns; ++j)
          part.factors[i * kDirectWidth + j] = alpha * from[j * b.column_step];
      }
      direct_rows(part, top, end, b.columns, c + top, c_stride);
      if (end == whole && whole < rows) direct_rows(part, last, rows, b.columns, edge, kTileRows);
    }
  }
  for (Index j = 0; whole > 0 && j < b.columns; ++j) {
    std::copy_n(edge + whole - last + j * kTileRows, rows - whole, c + whole + j * c_stride);
  }
}

// Lays A out tile by tile, padded with zeros to whole tiles.
INTERPOLASSO_TARGET inline void pack_tiles(Index rows, const Columns& a, double* packed) {
  for (Index i = 0; i < a.count; ++i) {
    const double* column = a[i];
    const double* upcoming = a[std::min(i + 4, a.count - 1)];
    const double shift = a.shift_of(i);
    double* to = packed + i * kTileRows;
    Index row = 0;
    for (; row + kTileRows <= rows; row += kTileRows, to += a.count * kTileRows) {
      INTERPOLASSO_UNROLL
      for (Index v = 0; v < kTileRows; v += kLanes) {
        __builtin_prefetch(upcoming + row + v);
        store(to + v, load(column + row + v) - shift);
      }
    }
    if (row == rows) continue;
    for (Index r = 0; r < kTileRows; ++r) to[r] = row + r < rows ? column[row + r] - shift : 0;
  }
}

INTERPOLASSO_INLINE void combine_tile(Index depth, const double* a, const double* b, double* c,
                                      Index c_stride) {
  Lanes sum[kTileColumns * kTileVectors];
  INTERPOLASSO_UNROLL
  for (Index k = 0; k < kTileColumns * kTileVectors; ++k) {
    sum[k] = Lanes{};
    __builtin_prefetch(c + k / kTileVectors * c_stride + k % kTileVectors * kLanes + kLanes - 1, 1);
  }
  for (Index i = 0; i < depth; ++i, a += kTileRows, b += kTileColumns) {
    INTERPOLASSO_UNROLL
    for (Index k = 0; k < kTileColumns * kTileVectors; ++k) {
      sum[k] += load(a + k % kTileVectors * kLanes) * b[k / kTileVectors];
    }
  }
  INTERPOLASSO_UNROLL
  for (Index k = 0; k < kTileColumns * kTileVectors; ++k) {
    double* to = c + k / kTileVectors * c_stride + k % kTileVectors * kLanes;
    store(to, load(to) + sum[k]);
  }
}

// One strip of C, at most kTileColumns wide, from packed operands.
INTERPOLASSO_TARGET inline void combine_strip(Index rows, Index depth, Index width, const double* a,
                                              const double* b, double* c, Index c_stride) {
  for (Index row = 0; row < rows; row += kTileRows, a += depth * kTileRows) {
    const Index height = std::min(kTileRows, rows - row);
    if (height == kTileRows && width == kTileColumns) {
      combine_tile(depth, a, b, c + row, c_stride);
      continue;
    }
    double edge[kTileRows * kTileColumns] = {};
    combine_tile(depth, a, b, edge, kTileRows);
    for (Index j = 0; j < width; ++j) {
      for (Index r = 0; r < height; ++r) c[row + r + j * c_stride] += edge[r + j * kTileRows];
    }
  }
}

INTERPOLASSO_TARGET inline void combine(Index rows, const Columns& a, const Strided& b,
                                        double alpha, double* c, Index c_stride) {
  if (rows == 0 || a.count == 0 || b.columns == 0) return;
  if (b.columns <= kStreamWidth) return combine_narrow(rows, a, b, alpha, c, c_stride);
  if (b.columns <= kDirectWidth) return combine_direct(rows, a, b, alpha, c, c_stride);
  constexpr Index kMostDepth = 128, kPackedSize = 61440;
  const Index block_depth = ceil_divide(a.count, ceil_divide(a.count, kMostDepth));
  const Index most_rows = kPackedSize / block_depth / kTileRows * kTileRows;
  const Index block_rows = round_up(ceil_divide(rows, ceil_divide(rows, most_rows)), kTileRows);
  const Scratch storage(block_rows * block_depth);
  double* packed = storage.data();
  double factors[kMostDepth * kTileColumns];
  for (Index first = 0; first < a.count; first += block_depth) {
    const Index depth = std::min(block_depth, a.count - first);
    for (Index row = 0; row < rows; row += block_rows) {
      const Index height = std::min(block_rows, rows - row);
      pack_tiles(height, a.slice(first, first + depth).from_row(row), packed);
      for (Index begin = 0; begin < b.columns; begin += kTileColumns) {
        const Index width = std::min(kTileColumns, b.columns - begin);
        const double* from = b.data + first * b.row_step + begin * b.column_step;
        if (b.column_step == 1 && width == kTileColumns) {
          for (Index i = 0; i < depth; ++i) {
            INTERPOLASSO_UNROLL
            for (Index j = 0; j + kLanes <= kTileColumns; j += kLanes) {
              store(factors + i * kTileColumns + j, alpha * load(from + i * b.row_step + j));
            }
            for (Index j = kTileColumns / kLanes * kLanes; j < kTileColumns; ++j) {
              factors[i * kTileColumns + j] = alpha * from[i * b.row_step + j];
            }
          }
        } else {
          for (Index j = 0; j < kTileColumns; ++j) {
            const double* column = from + std::min(j, width - 1) * b.column_step;
            for (Index i = 0; i < depth; ++i) {
              factors[i * kTileColumns + j] = alpha * column[i * b.row_step];
            }
          }
        }
        combine_strip(height, depth, width, packed, factors, c + row + begin * c_stride, c_stride);
      }
    }
  }
}
