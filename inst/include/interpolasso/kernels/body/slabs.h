// Products of a slab with lines. Its entries are broadcast, so it is read as it lies either way.

// The lines whose sums take three quarters of the registers.
inline constexpr Index kHeldLines = kRegisters * 3 / 4 / kParts;

// sum[i] += entries[i kStep] factor.
template <Index kStep>
INTERPOLASSO_INLINE void add_outer(const float* entries, const Line& factor,
                                   Floats (&sum)[kHeldLines * kParts]) {
  Floats parts[kParts];
  load_all(factor, parts);
  INTERPOLASSO_UNROLL
  for (Index k = 0; k < kHeldLines * kParts; ++k) {
    sum[k] += entries[k / kParts * kStep] * parts[k % kParts];
  }
}

INTERPOLASSO_INLINE void clear(Floats (&sum)[kHeldLines * kParts]) {
  INTERPOLASSO_UNROLL
  for (Index k = 0; k < kHeldLines * kParts; ++k) sum[k] = Floats{};
}

INTERPOLASSO_INLINE void add_to(Line* out, const Floats (&sum)[kHeldLines * kParts]) {
  INTERPOLASSO_UNROLL
  for (Index k = 0; k < kHeldLines * kParts; ++k) {
    store(out[k / kParts], k % kParts, load(out[k / kParts], k % kParts) + sum[k]);
  }
}

INTERPOLASSO_TARGET inline void add_slab(Index rows, const float* slab, Members members,
                                         const Line* factors, Line* image) {
  for (Index first = 0; members != 0 && first < rows; first += kHeldLines) {
    // The rows are read across, which the processor would not foresee.
    const float* upcoming = slab + std::min(first + 2 * kGroup, rows - kHeldLines) * kGroup;
    INTERPOLASSO_UNROLL
    for (Index k = 0; k < kHeldLines * kGroup; k += kLineWidth) __builtin_prefetch(upcoming + k);
    Floats sum[kHeldLines * kParts];
    clear(sum);
    for (Members left = members; left != 0; left &= left - 1) {
      const Index i = __builtin_ctz(left);
      add_outer<kGroup>(slab + first * kGroup + i, factors[i], sum);
    }
    add_to(image + first, sum);
  }
}

INTERPOLASSO_TARGET inline void cross_slab(Index rows, const float* slab, const Line* x,
                                           Line* out) {
  // This many rows stay in the first cache, and their sums round little.
  constexpr Index kStretch = 4 * kGroup;
  for (Index begin = 0; begin < rows; begin += kStretch) {
    const Index end = std::min(rows, begin + kStretch);
    const float* upcoming = slab + std::max<Index>(std::min(end, rows - kStretch), 0) * kGroup;
    for (Index first = 0; first < kGroup; first += kHeldLines) {
      Floats sum[kHeldLines * kParts];
      clear(sum);
      for (Index row = begin; row < end; ++row, upcoming += kHeldLines) {
        INTERPOLASSO_UNROLL
        for (Index k = 0; k < kHeldLines; k += kLineWidth) __builtin_prefetch(upcoming + k);
        add_outer<1>(slab + row * kGroup + first, x[row], sum);
      }
      add_to(out + first, sum);
    }
  }
}
