// The proximal maps of kernels/blocks.h, and block coordinate descent on sparse columns.

INTERPOLASSO_INLINE Floats root(Floats a) {
#ifdef __x86_64__
  // A loop over std::sqrt() stays scalar, for the sake of errno.
  constexpr Index kQuarter = sizeof(__m128) / sizeof(float);
  __m128 quarters[kFloats / kQuarter];
  __builtin_memcpy(quarters, &a, sizeof a);
  INTERPOLASSO_UNROLL
  for (__m128& quarter : quarters) quarter = _mm_sqrt_ps(quarter);
  __builtin_memcpy(&a, quarters, sizeof a);
#else
  for (Index i = 0; i < kFloats; ++i) a[i] = __builtin_sqrtf(a[i]);
#endif
  return a;
}

// `inverse` is 1 over the whole curvature, with the ridge term's.
INTERPOLASSO_INLINE Floats shrink_single(const BlockTerms& terms, Index b, Index v, Floats inverse,
                                         Floats force) {
  const Kinked& kinked = terms.kinked[b];
  const Floats above = (load(kinked.rising, v) + force) * inverse;
  const Floats below = (load(kinked.falling, v) + force) * inverse;
  const Floats best = larger(above, smaller(load(kinked.kink, v), below));
  if (terms.limits == nullptr) return best;
  return smaller(larger(best, load(terms.limits[b].low, v)), load(terms.limits[b].high, v));
}

// Without the penalty b + x would be z = a u + q, where u is the direction and q = inverse force.
// Only the rise |z| - a enters, and that is found without cancellation.
INTERPOLASSO_INLINE void shrink_several(const BlockTerms& terms, Index b, Index v, Floats inverse,
                                        const Line* force, Line* x) {
  const Index *begin = terms.place + terms.start[b], *end = terms.place + terms.start[b + 1];
  Floats along{}, square{};
  for (const Index* at = begin; at != end; ++at) {
    const Floats q = inverse * load(force[*at], v);
    along += q * load(terms.direction[*at], v);
    square += q * q;
  }
  const Cone& cone = terms.cones[b];
  const Floats zero{}, norm = load(cone.norm, v), slope = inverse * load(cone.slope, v);
  const Floats slack = inverse * load(cone.slack, v), a = norm + slope;
  const Floats gain = 2 * a * along + square;
  const Floats length = root(larger(a * a + gain, zero + std::numeric_limits<float>::min()));
  const Floats rise = gain / (length + a), left = (norm - slack) + rise, over = 1 / length;
  const Floats kept = left > 0 ? smaller(left * over, zero + 1) : zero;
  const Floats radial = left > 0 ? (rise * slope - a * slack) * over : -norm;
  store(terms.kept[b], v, kept);
  for (const Index* at = begin; at != end; ++at) {
    store(x[*at], v, kept * inverse * load(force[*at], v) + radial * load(terms.direction[*at], v));
  }
}

INTERPOLASSO_TARGET inline void shrink(const BlockTerms& terms, float curvature, const Line* force,
                                       Line* x) {
  for (Index b = terms.first; b < terms.last; ++b) {
    const Index at = terms.place[terms.start[b]];
    INTERPOLASSO_UNROLL
    for (Index v = 0; v < kParts; ++v) {
      const Floats inverse = 1 / (curvature + load(terms.ridge[b], v));
      if (terms.start[b + 1] - terms.start[b] == 1) {
        store(x[at], v, shrink_single(terms, b, v, inverse, load(force[at], v)));
      } else {
        shrink_several(terms, b, v, inverse, force, x);
      }
    }
  }
}

INTERPOLASSO_TARGET inline void weigh(const BlockTerms& terms, const WeightedColumns& weighted,
                                      const float* squares, float least) {
  const SparseColumns& columns = weighted.columns;
  for (Index b = terms.first; b < terms.last; ++b) {
    const Index first = terms.start[b], last = terms.start[b + 1];
    // Centring lowers the curvature, but by a known amount only for one column.
    const float centring = weighted.column[first] == weighted.column[last - 1] ? 1 : 0;
    Floats largest[kParts] = {};
    for (Index j = first; j < last; ++j) {
      const Line* weight = weighted.weight + weighted.first_row[j];
      const Index column = weighted.column[j];
      Floats sum[kParts] = {}, square[kParts] = {};
      for (Index k = columns.start[column]; k < columns.start[column + 1]; ++k) {
        INTERPOLASSO_UNROLL
        for (Index v = 0; v < kParts; ++v) {
          const Floats w = load(weight[columns.nonzeros[k].row], v);
          sum[v] += columns.nonzeros[k].value * w;
          square[v] += squares[k] * w;
        }
      }
      INTERPOLASSO_UNROLL
      for (Index v = 0; v < kParts; ++v) {
        const Floats mean = sum[v] * load(weight[columns.mean_row], v);
        store(weighted.mean[j], v, mean);
        largest[v] =
            larger(larger(largest[v], least * (1 + square[v])), square[v] - centring * mean * mean);
      }
    }
    store_all(weighted.curvature[b], largest);
  }
}

// pull = member j times the image.
INTERPOLASSO_INLINE void cross_member(const WeightedColumns& weighted, Index j, const Line* image,
                                      Floats* pull) {
  const Floats none[kParts] = {};
  image += weighted.first_row[j];
  cross_nonzeros(weighted.columns, weighted.column[j], image, none, pull);
  INTERPOLASSO_UNROLL
  for (Index v = 0; v < kParts; ++v) {
    pull[v] -= load(weighted.mean[j], v) * load(image[weighted.columns.mean_row], v);
  }
}

INTERPOLASSO_INLINE void add_member(const WeightedColumns& weighted, Index j, const Floats* factor,
                                    Line* image) {
  const SparseColumns& columns = weighted.columns;
  const Line* weight = weighted.weight + weighted.first_row[j];
  image += weighted.first_row[j];
  Line& means = image[columns.mean_row];
  INTERPOLASSO_UNROLL
  for (Index v = 0; v < kParts; ++v) {
    store(means, v, load(means, v) + load(weighted.mean[j], v) * factor[v]);
  }
  const Index* start = columns.start + weighted.column[j];
  const Nonzero* end = columns.nonzeros + start[1];
  for (const Nonzero* run = columns.nonzeros + start[0]; run != end; run += kNonzeroRun) {
    INTERPOLASSO_UNROLL
    for (Index k = 0; k < kNonzeroRun; ++k) {
      const Index row = run[k].row;
      const float value = run[k].value;
      INTERPOLASSO_UNROLL
      for (Index v = 0; v < kParts; ++v) {
        store(image[row], v, load(image[row], v) + value * load(weight[row], v) * factor[v]);
      }
    }
  }
}

INTERPOLASSO_INLINE void add_if_moved(const WeightedColumns& weighted, Index j, const Floats* move,
                                      Line* image) {
  Floats size{};
  INTERPOLASSO_UNROLL
  for (Index v = 0; v < kParts; ++v) size += magnitude(move[v]);
  if (any_positive(size)) add_member(weighted, j, move, image);
}

INTERPOLASSO_TARGET inline void add_image(const BlockTerms& terms, const WeightedColumns& weighted,
                                          const Line* x, Line* image) {
  for (Index j = terms.start[terms.first]; j < terms.start[terms.last]; ++j) {
    Floats factor[kParts];
    load_all(x[j], factor);
    add_if_moved(weighted, j, factor, image);
  }
}

INTERPOLASSO_TARGET inline void sweep(const BlockTerms& terms, const WeightedColumns& weighted,
                                      const Line* force, Line* x, Line* image, Line* moves) {
  for (Index b = terms.first; b < terms.last; ++b) {
    const Index first = terms.start[b], last = terms.start[b + 1];
    Floats curvature[kParts], inverse[kParts], pull[kParts], move[kParts];
    load_all(weighted.curvature[b], curvature);
    for (Index j = first; j < last; ++j) {
      cross_member(weighted, j, image, pull);
      INTERPOLASSO_UNROLL
      for (Index v = 0; v < kParts; ++v) {
        store(moves[j], v, (load(force[j], v) + curvature[v] * load(x[j], v)) - pull[v]);
      }
    }
    INTERPOLASSO_UNROLL
    for (Index v = 0; v < kParts; ++v) {
      inverse[v] = 1 / (curvature[v] + load(terms.ridge[b], v));
      if (last - first == 1) {
        store(moves[first], v, shrink_single(terms, b, v, inverse[v], load(moves[first], v)));
      } else {
        shrink_several(terms, b, v, inverse[v], moves, moves);
      }
      curvature[v] = root(curvature[v] + load(terms.ridge[b], v));
    }
    for (Index j = first; j < last; ++j) {
      INTERPOLASSO_UNROLL
      for (Index v = 0; v < kParts; ++v) {
        move[v] = load(moves[j], v) - load(x[j], v);
        store(x[j], v, load(moves[j], v));
        store(moves[j], v, move[v] * curvature[v]);
      }
      add_if_moved(weighted, j, move, image);
    }
  }
}
