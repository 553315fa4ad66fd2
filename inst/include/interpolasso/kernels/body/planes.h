// The vector work of minimising over a plane, in each lane.

// The objective's rate of fall in a coordinate that is off its kink, but for (Gx)_j.
INTERPOLASSO_INLINE Floats fall_rate(const Kinked& kinked, Index v, Floats x, Floats ridge) {
  return (x > load(kinked.kink, v) ? load(kinked.rising, v) : load(kinked.falling, v)) - ridge * x;
}

INTERPOLASSO_TARGET inline void free_plane(const Objective& objective, const Plane& plane,
                                           PlaneTerms& terms) {
  Floats step[kParts] = {}, previous[kParts] = {};
  Floats step_step[kParts] = {}, step_previous[kParts] = {}, previous_previous[kParts] = {};
  for (Index group = 0; group < objective.groups; ++group) {
    Members marked = 0;
    for (Index i = 0, j = group * kGroup; i < kGroup; ++i, ++j) {
      Floats step_cut[kParts], previous_cut[kParts], kept_step[kParts], kept_previous[kParts];
      Floats size{};
      INTERPOLASSO_UNROLL
      for (Index v = 0; v < kParts; ++v) {
        const Floats x = load(plane.x[j], v);
        Floats room = magnitude(x - load(objective.kinked[j].kink, v));
        if (objective.limits != nullptr) {
          const Limits& limits = objective.limits[j];
          room = smaller(room, smaller(x - load(limits.low, v), load(limits.high, v) - x));
        }
        const Floats s = kept_step[v] = room > 0 ? load(plane.step[j], v) : Floats{};
        const Floats p = kept_previous[v] = room > 0 ? load(plane.previous[j], v) : Floats{};
        step_cut[v] = s - load(plane.step[j], v);
        previous_cut[v] = p - load(plane.previous[j], v);
        size += magnitude(step_cut[v]) + magnitude(previous_cut[v]);
        const Floats ridge = objective.diagonal[j].ridge * load(objective.lambda, v);
        const Floats rate = fall_rate(objective.kinked[j], v, x, ridge);
        step[v] += rate * s;
        previous[v] += rate * p;
        step_step[v] += ridge * s * s;
        step_previous[v] += ridge * s * p;
        previous_previous[v] += ridge * p * p;
      }
      if (!any_positive(size)) continue;
      marked |= Members{1} << i;
      store_all(plane.step[j], kept_step);
      store_all(plane.previous[j], kept_previous);
      store_all(plane.step_cut[j], step_cut);
      store_all(plane.previous_cut[j], previous_cut);
    }
    plane.marked[group] = marked;
  }
  store_all(terms.step, step);
  store_all(terms.previous, previous);
  store_all(terms.step_step, step_step);
  store_all(terms.step_previous, step_previous);
  store_all(terms.previous_previous, previous_previous);
}

INTERPOLASSO_TARGET inline void jump(const Objective& objective, const Plane& plane, const Line& a,
                                     const Line& b, Line& fall) {
  Floats sum[kParts] = {};
  for (Index group = 0; group < objective.groups; ++group) {
    Members marked = 0;
    for (Index i = 0, j = group * kGroup; i < kGroup; ++i, ++j) {
      Floats cut[kParts], size{};
      INTERPOLASSO_UNROLL
      for (Index v = 0; v < kParts; ++v) {
        const Floats x = load(plane.x[j], v), to_kink = load(objective.kinked[j].kink, v) - x;
        const Floats wanted =
            load(a, v) * load(plane.step[j], v) + load(b, v) * load(plane.previous[j], v);
        Floats move = to_kink < 0 ? larger(wanted, to_kink) : smaller(wanted, to_kink);
        if (objective.limits != nullptr) {
          const Limits& limits = objective.limits[j];
          move = smaller(larger(move, load(limits.low, v) - x), load(limits.high, v) - x);
        }
        store(plane.previous[j], v, move);
        cut[v] = move - wanted;
        size += magnitude(cut[v]);
        const Floats ridge = objective.diagonal[j].ridge * load(objective.lambda, v);
        sum[v] += move * (fall_rate(objective.kinked[j], v, x, ridge) - ridge * move / 2);
      }
      if (!any_positive(size)) continue;
      marked |= Members{1} << i;
      store_all(plane.previous_cut[j], cut);
    }
    plane.marked[group] = marked;
  }
  store_all(fall, sum);
}

INTERPOLASSO_TARGET inline void products(Index rows, const Line* const* left,
                                         const Line* const* right, Line* out) {
  // This many rows stay in the first cache, and their sums round little.
  constexpr Index kStretch = 48, kCount = kPlaneVectors * kPlaneVectors;
  std::fill_n(out, kCount, Line{});
  for (Index begin = 0; begin < rows; begin += kStretch) {
    for (Index v = 0; v < kParts; ++v) {
      Floats sum[kCount];
      INTERPOLASSO_UNROLL
      for (Index k = 0; k < kCount; ++k) sum[k] = Floats{};
      for (Index row = begin; row < std::min(rows, begin + kStretch); ++row) {
        INTERPOLASSO_UNROLL
        for (Index k = 0; k < kCount; ++k) {
          sum[k] += load(left[k / kPlaneVectors][row], v) * load(right[k % kPlaneVectors][row], v);
        }
      }
      INTERPOLASSO_UNROLL
      for (Index k = 0; k < kCount; ++k) store(out[k], v, load(out[k], v) + sum[k]);
    }
  }
}

INTERPOLASSO_TARGET inline void mix(Index rows, const Line& a, const Line* x, const Line& b,
                                    Line* y) {
  for (Index row = 0; row < rows; ++row) {
    INTERPOLASSO_UNROLL
    for (Index v = 0; v < kParts; ++v) {
      store(y[row], v, load(a, v) * load(x[row], v) + load(b, v) * load(y[row], v));
    }
  }
}

INTERPOLASSO_TARGET inline void take_jump(Index rows, const Line& share, Line* x, Line* step,
                                          Line* jump) {
  for (Index row = 0; row < rows; ++row) {
    INTERPOLASSO_UNROLL
    for (Index v = 0; v < kParts; ++v) {
      const Floats move = load(share, v) * load(jump[row], v);
      store(x[row], v, load(x[row], v) + move);
      store(jump[row], v, load(step[row], v) + move);
      store(step[row], v, Floats{});
    }
  }
}
