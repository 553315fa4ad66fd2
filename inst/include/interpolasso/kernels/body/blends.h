// The vector work of Anderson's acceleration, in each lane.

// This many lines of a few vectors stay in the first cache.
inline constexpr Index kBlendStretch = 48;

INTERPOLASSO_TARGET inline void dots(Index rows, Index count, const Line* const* vectors,
                                     Line* out) {
  std::fill_n(out, count, Line{});
  for (Index begin = 0; begin < rows; begin += kBlendStretch) {
    const Index end = std::min(rows, begin + kBlendStretch);
    for (Index k = 0; k < count; ++k) {
      Floats sum[kParts] = {};
      for (Index row = begin; row < end; ++row) {
        INTERPOLASSO_UNROLL
        for (Index v = 0; v < kParts; ++v) {
          sum[v] += load(vectors[k][row], v) * load(vectors[0][row], v);
        }
      }
      INTERPOLASSO_UNROLL
      for (Index v = 0; v < kParts; ++v) store(out[k], v, load(out[k], v) + sum[v]);
    }
  }
}

INTERPOLASSO_TARGET inline void blend(Index rows, Index count, const Line* const* vectors,
                                      const Line* shares, Line* out) {
  for (Index row = 0; row < rows; ++row) {
    Floats base[kParts], sum[kParts] = {};
    load_all(vectors[0][row], base);
    for (Index k = 1; k < count; ++k) {
      INTERPOLASSO_UNROLL
      for (Index v = 0; v < kParts; ++v) {
        sum[v] += load(shares[k], v) * (load(vectors[k][row], v) - base[v]);
      }
    }
    INTERPOLASSO_UNROLL
    for (Index v = 0; v < kParts; ++v) store(out[row], v, base[v] + sum[v]);
  }
}
