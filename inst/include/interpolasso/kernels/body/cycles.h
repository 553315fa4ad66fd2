// Visits to a group of coordinates. Each moves to the median of its kink and of the minima of the
// two parabolas that meet there.

// Keeps a cycle's largest values in registers during a visit.
struct Visit {
  Objective objective;
  Line *x, *step;
  Floats violation[kParts], strict_violation[kParts], distance[kParts];
};

INTERPOLASSO_INLINE Visit begin_visit(const Cycle& cycle) {
  return {*cycle.objective, cycle.x, cycle.step, {}, {}, {}};
}

INTERPOLASSO_INLINE void end_visit(const Visit& visit, Cycle& cycle) {
  INTERPOLASSO_UNROLL
  for (Index v = 0; v < kParts; ++v) {
    store(cycle.violation, v, larger(load(cycle.violation, v), visit.violation[v]));
    store(cycle.strict_violation, v,
          larger(load(cycle.strict_violation, v), visit.strict_violation[v]));
    store(cycle.distance, v, larger(load(cycle.distance, v), visit.distance[v]));
  }
}

INTERPOLASSO_INLINE Index member_at(const Cycle& cycle, Index turn) {
  return cycle.backward ? kGroup - 1 - turn : turn;
}

// `pull` is (Gx)_j. Returns whether any lane has moved.
INTERPOLASSO_INLINE bool minimise(Visit& visit, Index j, const Floats* pull, Floats* move) {
  const Objective& objective = visit.objective;
  const Kinked& kinked = objective.kinked[j];
  const Diagonal diagonal = objective.diagonal[j];
  Floats moved{};
  INTERPOLASSO_UNROLL
  for (Index v = 0; v < kParts; ++v) {
    const Floats x = load(visit.x[j], v), ridge = diagonal.ridge * load(objective.lambda, v);
    const Floats curvature = objective.damping * diagonal.square + ridge, inverse = 1 / curvature;
    // The pull is the last to arrive, so it enters last.
    const Floats above = x + ((load(kinked.rising, v) - ridge * x) - pull[v]) * inverse;
    const Floats below = x + ((load(kinked.falling, v) - ridge * x) - pull[v]) * inverse;
    Floats best = larger(above, smaller(load(kinked.kink, v), below));
    if (objective.limits != nullptr) {
      const Limits& limits = objective.limits[j];
      best = smaller(larger(best, load(limits.low, v)), load(limits.high, v));
    }
    move[v] = best - x;
    store(visit.x[j], v, best);
    store(visit.step[j], v, load(visit.step[j], v) + move[v]);
    const Floats violation = magnitude(move[v]) * curvature;
    visit.violation[v] = larger(visit.violation[v], violation);
    visit.strict_violation[v] = larger(visit.strict_violation[v], violation * diagonal.strictness);
    visit.distance[v] = larger(visit.distance[v], magnitude(best) * curvature);
    moved = v == 0 ? violation : moved + violation;
  }
  return any_positive(moved);
}

// Adds column j times `factor` to an image whose mean row is `mean`.
INTERPOLASSO_INLINE void add_nonzeros(const SparseColumns& columns, Index j, const Floats* factor,
                                      Line* image, Floats* mean) {
  INTERPOLASSO_UNROLL
  for (Index v = 0; v < kParts; ++v) mean[v] += columns.mean[j] * factor[v];
  const Nonzero* end = columns.nonzeros + columns.start[j + 1];
  for (const Nonzero* run = columns.nonzeros + columns.start[j]; run != end; run += kNonzeroRun) {
    INTERPOLASSO_UNROLL
    for (Index k = 0; k < kNonzeroRun; ++k) {
      Line& to = image[run[k].row];
      const float value = run[k].value;
      INTERPOLASSO_UNROLL
      for (Index v = 0; v < kParts; ++v) store(to, v, load(to, v) + value * factor[v]);
    }
  }
}

// pull = column j times an image whose mean row is `mean`.
INTERPOLASSO_INLINE void cross_nonzeros(const SparseColumns& columns, Index j, const Line* image,
                                        const Floats* mean, Floats* pull) {
  // Separate sums hide the latency of each addition.
  constexpr Index kSums = kParts == 1 ? kNonzeroRun : 2;
  Floats sum[kSums][kParts] = {};
  INTERPOLASSO_UNROLL
  for (Index v = 0; v < kParts; ++v) sum[0][v] = -columns.mean[j] * mean[v];
  const Nonzero* end = columns.nonzeros + columns.start[j + 1];
  for (const Nonzero* run = columns.nonzeros + columns.start[j]; run != end; run += kNonzeroRun) {
    INTERPOLASSO_UNROLL
    for (Index k = 0; k < kNonzeroRun * kParts; ++k) {
      const Nonzero& entry = run[k / kParts];
      sum[k / kParts % kSums][k % kParts] += entry.value * load(image[entry.row], k % kParts);
    }
  }
  INTERPOLASSO_UNROLL
  for (Index v = 0; v < kParts; ++v) {
    pull[v] = sum[0][v] + sum[1][v];
    if constexpr (kSums > 2) pull[v] += sum[kSums - 2][v] + sum[kSums - 1][v];
  }
}

INTERPOLASSO_TARGET inline void cross_sparse(const SparseColumns& columns, Index group,
                                             const Line* image, Line* out) {
  Floats mean[kParts], pull[kParts];
  load_all(image[columns.mean_row], mean);
  for (Index i = 0; i < kGroup; ++i) {
    cross_nonzeros(columns, group * kGroup + i, image, mean, pull);
    store_all(out[i], pull);
  }
}

INTERPOLASSO_TARGET inline void visit_sparse(Cycle& cycle, Index group,
                                             const SparseColumns& columns, Line* image) {
  Visit visit = begin_visit(cycle);
  Floats mean[kParts], pull[kParts], move[kParts];
  load_all(image[columns.mean_row], mean);
  for (Index turn = 0; turn < kGroup; ++turn) {
    const Index j = group * kGroup + member_at(cycle, turn);
    cross_nonzeros(columns, j, image, mean, pull);
    // Testing for a move would cost more in mispredicted branches than it saves.
    minimise(visit, j, pull, move);
    add_nonzeros(columns, j, move, image, mean);
  }
  store_all(image[columns.mean_row], mean);
  end_visit(visit, cycle);
}

INTERPOLASSO_TARGET inline void add_sparse(const SparseColumns& columns, Index group,
                                           Members members, const Line* factors, Line* image) {
  Floats mean[kParts], factor[kParts];
  load_all(image[columns.mean_row], mean);
  for (; members != 0; members &= members - 1) {
    const Index i = __builtin_ctz(members);
    load_all(factors[i], factor);
    add_nonzeros(columns, group * kGroup + i, factor, image, mean);
  }
  store_all(image[columns.mean_row], mean);
}

INTERPOLASSO_TARGET inline Members visit_dense(Cycle& cycle, Index group, const float* half,
                                               Line* pull, Line* moves) {
  Visit visit = begin_visit(cycle);
  Members moved = 0;
  for (Index turn = 0; turn < kGroup; ++turn) {
    const Index i = member_at(cycle, turn);
    Floats own[kParts], move[kParts];
    load_all(pull[i], own);
    moved |= static_cast<Members>(minimise(visit, group * kGroup + i, own, move)) << i;
    INTERPOLASSO_UNROLL
    for (Index v = 0; v < kParts; ++v) {
      if (moves != nullptr) store(moves[i], v, move[v]);
      move[v] += move[v];
    }
    INTERPOLASSO_UNROLL
    for (Index k = 0; k < kGroup; ++k) {
      const float entry = half[i * kGroup + k];
      INTERPOLASSO_UNROLL
      for (Index v = 0; v < kParts; ++v) store(pull[k], v, load(pull[k], v) + entry * move[v]);
    }
  }
  end_visit(visit, cycle);
  return moved;
}
