// Products of strips, whose layout already is that of a packed tile.

inline constexpr Index kStripVectors = kStripRows / kLanes;

// Entry (i, j) of the right factor is b[i * kStripRows + j] if kOuter, and else its transpose's.
template <Index kVectors, bool kOuter>
INTERPOLASSO_INLINE void strip_tile(Index depth, const double* a, const double* b, double* c,
                                    const double* upcoming) {
  constexpr Index kDepthStep = kOuter ? kStripRows : 1, kColumnStep = kOuter ? 1 : kStripRows;
  Lanes sum[kTileColumns * kVectors];
  INTERPOLASSO_UNROLL
  for (Index k = 0; k < kTileColumns * kVectors; ++k) {
    sum[k] = Lanes{};
    __builtin_prefetch(upcoming + k / kVectors * kStripRows + k % kVectors * kLanes);
  }
  for (Index i = 0; i < depth; ++i, a += kStripRows, b += kDepthStep) {
    INTERPOLASSO_UNROLL
    for (Index k = 0; k < kTileColumns * kVectors; ++k) {
      sum[k] += load(a + k % kVectors * kLanes) * b[k / kVectors * kColumnStep];
    }
  }
  INTERPOLASSO_UNROLL
  for (Index k = 0; k < kTileColumns * kVectors; ++k) {
    double* to = c + k / kVectors * kStripRows + k % kVectors * kLanes;
    store(to, load(to) + sum[k]);
  }
}

template <bool kOuter, Index kVectors = kTileVectors>
INTERPOLASSO_INLINE void strip_rows(Index rows, Index depth, const double* a, const double* b,
                                    double* c, const double* upcoming) {
  if constexpr (kVectors > 1) {
    if (rows <= (kVectors - 1) * kLanes) {
      return strip_rows<kOuter, kVectors - 1>(rows, depth, a, b, c, upcoming);
    }
  }
  for (Index j = 0; j < kStripRows; j += kTileColumns) {
    strip_tile<kVectors, kOuter>(depth, a, b + (kOuter ? j : j * kStripRows), c + j * kStripRows,
                                 upcoming + j * kStripRows);
  }
}

INTERPOLASSO_TARGET inline void strip_outer(Index rows, Index depth, const double* a,
                                            const double* b, double* c, const double* upcoming) {
  for (Index row = 0; row < rows; row += kTileRows) {
    strip_rows<true>(rows - row, depth, a + row, b, c + row, upcoming + row);
  }
}

INTERPOLASSO_TARGET inline void strip_product(Index rows, const double* a, const double* b,
                                              double* c, const double* upcoming) {
  for (Index row = 0; row < rows; row += kTileRows) {
    strip_rows<false>(rows - row, kStripRows, a + row, b, c + row, upcoming + row);
  }
}

// Lane k of the result is the total of vectors[k].
template <Index kCount>
INTERPOLASSO_INLINE Lanes totals(const Lanes* vectors) {
  if constexpr (kCount == 1) {
    return vectors[0];
  } else {
    return add_pairs(totals<kCount / 2>(vectors), totals<kCount / 2>(vectors + kCount / 2));
  }
}

INTERPOLASSO_TARGET inline void strip_symmetric(Index before, const double* strip, const double* x,
                                                double* y) {
  Lanes own[kStripVectors], sum[kStripVectors];
  INTERPOLASSO_UNROLL
  for (Index v = 0; v < kStripVectors; ++v) {
    own[v] = load(x + before + v * kLanes);
    sum[v] = Lanes{};
  }
  for (Index j = 0; j < before + kStripRows; j += kLanes, strip += kLanes * kStripRows) {
    Lanes dots[kLanes];
    INTERPOLASSO_UNROLL
    for (Index k = 0; k < kLanes * kStripVectors; ++k) {
      const Index column = k / kStripVectors, v = k % kStripVectors;
      const Lanes entries = load(strip + k * kLanes);
      sum[v] += entries * x[j + column];
      dots[column] = v == 0 ? entries * own[v] : dots[column] + entries * own[v];
    }
    if (j < before) store(y + j, load(y + j) + totals<kLanes>(dots));
  }
  INTERPOLASSO_UNROLL
  for (Index v = 0; v < kStripVectors; ++v) {
    store(y + before + v * kLanes, load(y + before + v * kLanes) + sum[v]);
  }
}
