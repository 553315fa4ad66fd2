// Kernels for a penalty on blocks, in single precision. Each of 16 lanes looks for a change x of a
// point b. With s a subgradient at b, what the penalty adds to a block's objective is
//
//   weight |b + x| - s'x + ridge |x|^2 / 2,
//
// which is least at x = 0. So x is rounded relative to its own size, and not to that of b.
#ifndef INTERPOLASSO_KERNELS_BLOCKS_H_
#define INTERPOLASSO_KERNELS_BLOCKS_H_

#include "interpolasso/kernels/coordinate.h"

namespace interpolasso::kernels {

// |b|, |s| and weight - |s|, for a block of several members.
struct Cone {
  Line norm, slope, slack;
};

struct BlockTerms {
  // The blocks are [first, last), and block b has the members [start[b], start[b + 1]).
  Index first, last;
  const Index* start;
  // Each member's line in a vector.
  const Index* place;
  const Line* ridge;
  // For a block of one member. The limits are null if there are none.
  const Kinked* kinked;
  const Limits* limits;
  // For any other, with the unit vector along b and s, by place.
  const Cone* cones;
  const Line* direction;
  // Set for such a block whenever it moves. It is 0 where b + x is.
  Line* kept;
};

// Member j is column[j] in the predictor whose rows start at first_row[j], with a weight for each
// row and lane. An image holds w sum u_j x_j, and in each predictor's `mean_row` sum mean_j x_j.
struct WeightedColumns {
  SparseColumns columns;
  const Index *column, *first_row;
  // The row of means has 1 / sqrt(sum w) here, or 0 if columns are not centred.
  const Line* weight;
  // For each member, sum w u_j times that. For each block, a bound on its curvature.
  Line *mean, *curvature;
};

struct BlockTable {
  // x = the minimum of each block's term plus curvature |x|^2 / 2 - force'x.
  void (*shrink)(const BlockTerms& terms, float curvature, const Line* force, Line* x);
  // Sets the means and the curvatures, the latter to at least `least` (1 + sum w u^2). `squares`
  // has each nonzero's size times the sum of such sizes in its row of the block.
  void (*weigh)(const BlockTerms& terms, const WeightedColumns& weighted, const float* squares,
                float least);
  // Adds the image of x.
  void (*add_image)(const BlockTerms& terms, const WeightedColumns& weighted, const Line* x,
                    Line* image);
  // Moves each block in turn toward the minimum of the terms plus x'Gx / 2 - force'x. `moves` gets
  // each move times the root of its curvature. A member's place must be its number.
  void (*sweep)(const BlockTerms& terms, const WeightedColumns& weighted, const Line* force,
                Line* x, Line* image, Line* moves);
  // out[k] = vectors[k]' vectors[0].
  void (*dots)(Index rows, Index count, const Line* const* vectors, Line* out);
  // out = vectors[0] + the sum over k > 0 of shares[k] (vectors[k] - vectors[0]). It may be one of
  // the vectors.
  void (*blend)(Index rows, Index count, const Line* const* vectors, const Line* shares, Line* out);
};

}  // namespace interpolasso::kernels

#endif  // INTERPOLASSO_KERNELS_BLOCKS_H_
