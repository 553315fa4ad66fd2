// Columns against a panel, whose rows of kPanelWidth values each fill whole registers.

inline constexpr Index kPanelVectors = kPanelWidth / kLanes;

INTERPOLASSO_TARGET inline void gather(const Entries& column, const double* panel, double* out) {
  Lanes even[kPanelVectors] = {}, odd[kPanelVectors] = {};
  Index k = column.count % 2;
  if (k == 1) {
    INTERPOLASSO_UNROLL
    for (Index v = 0; v < kPanelVectors; ++v) {
      odd[v] = column.value[0] * load(panel + column.row[0] * kPanelWidth + v * kLanes);
    }
  }
  for (; k < column.count; k += 2) {
    INTERPOLASSO_UNROLL
    for (Index v = 0; v < kPanelVectors; ++v) {
      even[v] += column.value[k] * load(panel + column.row[k] * kPanelWidth + v * kLanes);
      odd[v] += column.value[k + 1] * load(panel + column.row[k + 1] * kPanelWidth + v * kLanes);
    }
  }
  INTERPOLASSO_UNROLL
  for (Index v = 0; v < kPanelVectors; ++v) store(out + v * kLanes, even[v] + odd[v]);
}

INTERPOLASSO_TARGET inline void scatter(const Entries& column, const double* factors,
                                        double* panel) {
  // A copy, since the stores below might otherwise alias it.
  const Entries entries = column;
  Lanes factor[kPanelVectors];
  INTERPOLASSO_UNROLL
  for (Index v = 0; v < kPanelVectors; ++v) factor[v] = load(factors + v * kLanes);
  for (Index k = 0; k < entries.count; ++k) {
    double* to = panel + entries.row[k] * kPanelWidth;
    const double value = entries.value[k];
    INTERPOLASSO_UNROLL
    for (Index v = 0; v < kPanelVectors; ++v) {
      store(to + v * kLanes, load(to + v * kLanes) + value * factor[v]);
    }
  }
}

template <Index kDepth>
INTERPOLASSO_INLINE void spread_columns(Index rows, const Columns& a, Index first,
                                        const double* factors, double* panel) {
  const double *column[kDepth], *upcoming[kDepth];
  Lanes factor[kDepth * kPanelVectors];
  INTERPOLASSO_UNROLL
  for (Index k = 0; k < kDepth * kPanelVectors; ++k) {
    column[k / kPanelVectors] = a[first + k / kPanelVectors];
    factor[k] = load(factors + first * kPanelWidth + k * kLanes);
  }
  for (Index i = 0; i < kDepth; ++i) upcoming[i] = a[std::min(first + kDepth + i, a.count - 1)];
  for (Index row = 0; row < rows; ++row, panel += kPanelWidth) {
    __builtin_prefetch(upcoming[row % kDepth] + row, 0, 2);
    INTERPOLASSO_UNROLL
    for (Index v = 0; v < kPanelVectors; ++v) {
      Lanes sum = load(panel + v * kLanes);
      INTERPOLASSO_UNROLL
      for (Index i = 0; i < kDepth; ++i) sum += column[i][row] * factor[i * kPanelVectors + v];
      store(panel + v * kLanes, sum);
    }
  }
}

INTERPOLASSO_TARGET inline void spread(Index rows, const Columns& a, const double* factors,
                                       double* panel) {
  Index first = 0;
  for (; first + kLanes <= a.count; first += kLanes) {
    spread_columns<kLanes>(rows, a, first, factors, panel);
  }
  for (; first < a.count; ++first) spread_columns<1>(rows, a, first, factors, panel);
}
