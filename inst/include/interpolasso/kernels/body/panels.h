// Sparse columns against a panel, whose rows each fill one or two cache lines.

template <Index kWidth>
INTERPOLASSO_INLINE void gather_of(const Entries& column, const double* panel, double* out) {
  constexpr Index kVectors = kWidth / kLanes;
  Lanes even[kVectors], odd[kVectors];
  Index k = column.count % 2;
  INTERPOLASSO_UNROLL
  for (Index v = 0; v < kVectors; ++v) {
    even[v] = odd[v] = Lanes{};
    if (k == 1) odd[v] = column.value[0] * load(panel + column.row[0] * kWidth + v * kLanes);
  }
  for (; k < column.count; k += 2) {
    INTERPOLASSO_UNROLL
    for (Index v = 0; v < kVectors; ++v) {
      even[v] += column.value[k] * load(panel + column.row[k] * kWidth + v * kLanes);
      odd[v] += column.value[k + 1] * load(panel + column.row[k + 1] * kWidth + v * kLanes);
    }
  }
  INTERPOLASSO_UNROLL
  for (Index v = 0; v < kVectors; ++v) store(out + v * kLanes, even[v] + odd[v]);
}

INTERPOLASSO_TARGET inline void gather(Index count, const Entries* columns, Index width,
                                       const double* panel, double* out) {
  for (Index i = 0; i < count; ++i, out += width) {
    if (width == kNarrowPanel) {
      gather_of<kNarrowPanel>(columns[i], panel, out);
    } else {
      gather_of<kWidePanel>(columns[i], panel, out);
    }
  }
}

// The column is a copy, since the stores might otherwise alias it.
template <Index kWidth>
INTERPOLASSO_INLINE void scatter_of(Entries column, const double* factors, double* panel) {
  constexpr Index kVectors = kWidth / kLanes;
  Lanes factor[kVectors];
  INTERPOLASSO_UNROLL
  for (Index v = 0; v < kVectors; ++v) factor[v] = load(factors + v * kLanes);
  for (Index k = 0; k < column.count; ++k) {
    double* to = panel + column.row[k] * kWidth;
    const double value = column.value[k];
    INTERPOLASSO_UNROLL
    for (Index v = 0; v < kVectors; ++v) {
      store(to + v * kLanes, load(to + v * kLanes) + value * factor[v]);
    }
  }
}

INTERPOLASSO_TARGET inline void scatter(Index count, const Entries* columns, Index width,
                                        const double* factors, double* panel) {
  // Columns that lie apart are fetched this many turns ahead.
  constexpr Index kAhead = 4;
  for (Index i = 0; i < count; ++i, factors += width) {
    const Entries& upcoming = columns[std::min(i + kAhead, count - 1)];
    __builtin_prefetch(upcoming.row);
    __builtin_prefetch(upcoming.value);
    __builtin_prefetch(upcoming.row + upcoming.count / 2);
    __builtin_prefetch(upcoming.value + upcoming.count / 2);
    if (width == kNarrowPanel) {
      scatter_of<kNarrowPanel>(columns[i], factors, panel);
    } else {
      scatter_of<kWidePanel>(columns[i], factors, panel);
    }
  }
}
