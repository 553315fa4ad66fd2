// One sparse column against a panel, whose rows of kPanelWidth values each fill whole registers.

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
