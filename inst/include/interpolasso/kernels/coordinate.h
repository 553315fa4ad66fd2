// The kernels of coordinate descent, in single precision. Each of 16 lanes minimises
//
//   x'Gx / 2 + sum_j lambda ridge_j x_j^2 / 2 - (x_j > kink_j ? rising_j : falling_j) (x_j -
//   kink_j)
//
// within its own limits. The lanes share G, so each entry of it serves a whole cache line.
#ifndef INTERPOLASSO_KERNELS_COORDINATE_H_
#define INTERPOLASSO_KERNELS_COORDINATE_H_

#include <cstdint>

#include "interpolasso/base/index.h"

namespace interpolasso::kernels {

inline constexpr Index kLineWidth = 16;

// One number for each lane.
struct alignas(kLineWidth * sizeof(float)) Line {
  float lane[kLineWidth];
};

// Coordinates are visited in groups of this many, whose sums fill the registers of every
// instruction set. A slab is a row-major matrix with a column for each member of a group, and a
// multiple of as many rows.
inline constexpr Index kGroup = 24;
// Bit i stands for member i of a group.
using Members = std::uint32_t;

struct Kinked {
  Line rising, falling, kink;
};
struct Limits {
  Line low, high;
};
struct Diagonal {
  // G_jj, ridge_j, and what a violation is multiplied by before it is compared with a tolerance.
  float square, ridge, strictness;
};

struct Objective {
  Line lambda;
  Index groups;
  Kinked* kinked;
  const Diagonal* diagonal;
  // Null if there are none.
  const Limits* limits;
  // Above 1, each move stops short of the minimum.
  float damping;
};

// The state of a cycle. Each move is added to both `x` and `step`.
struct Cycle {
  // The largest violation met, the same after strictness, and the largest |x_j|.
  Line violation, strict_violation, distance;
  const Objective* objective;
  Line *x, *step;
  // Whether a group is visited from its last member to its first.
  bool backward;
};

struct Nonzero {
  int row;
  float value;
};
// Columns are padded to a multiple of this many nonzeros, so that their loops have no remainder.
inline constexpr Index kNonzeroRun = 4;

// Column j is u_j - mean_j e, where e is a unit vector and u_j'e = mean_j. An image holds
// sum u_j x_j, and in row `mean_row` sum mean_j x_j.
struct SparseColumns {
  const Index* start;
  const Nonzero* nonzeros;
  const float* mean;
  Index mean_row;
};

// The plane through x along the latest step and the one before. A kernel that takes something from
// either writes that to its `cut`, and marks the coordinate in `marked`, which has one entry for
// each group.
struct Plane {
  const Line* x;
  Line *step, *previous, *step_cut, *previous_cut;
  Members* marked;
};

// The objective's rates of fall and its curvatures in a plane.
struct PlaneTerms {
  Line step, previous, step_step, step_previous, previous_previous;
};

// Products are taken among x and the two directions of a plane.
inline constexpr Index kPlaneVectors = 3;

struct CoordinateTable {
  // Minimises over each member of a group in turn, and keeps the image of x up to date.
  void (*visit_sparse)(Cycle& cycle, Index group, const SparseColumns& columns, Line* image);
  // The same where `pull` holds the group's Gx, and `half` is half of its block of G. Writes the
  // moves to `moves` unless that is null, and returns who moved.
  Members (*visit_dense)(Cycle& cycle, Index group, const float* half, Line* pull, Line* moves);
  // image += the columns of these members, times their `factors`.
  void (*add_sparse)(const SparseColumns& columns, Index group, Members members,
                     const Line* factors, Line* image);
  void (*add_slab)(Index rows, const float* slab, Members members, const Line* factors,
                   Line* image);
  // out = the group's columns, transposed, times the image.
  void (*cross_sparse)(const SparseColumns& columns, Index group, const Line* image, Line* out);
  // out += slab' x.
  void (*cross_slab)(Index rows, const float* slab, const Line* x, Line* out);
  // Takes the coordinates at a kink or a limit out of both directions. The terms leave out G.
  void (*free_plane)(const Objective& objective, const Plane& plane, PlaneTerms& terms);
  // previous <- a step + b previous, cut short at kinks and limits. `fall` becomes the fall in
  // the objective, but for G.
  void (*jump)(const Objective& objective, const Plane& plane, const Line& a, const Line& b,
               Line& fall);
  // out[kPlaneVectors i + k] = left[i]' right[k].
  void (*products)(Index rows, const Line* const* left, const Line* const* right, Line* out);
  // y <- a x + b y.
  void (*mix)(Index rows, const Line& a, const Line* x, const Line& b, Line* y);
  // x += share jump; jump <- step + share jump; step <- 0.
  void (*take_jump)(Index rows, const Line& share, Line* x, Line* step, Line* jump);
};

}  // namespace interpolasso::kernels

#endif  // INTERPOLASSO_KERNELS_COORDINATE_H_
