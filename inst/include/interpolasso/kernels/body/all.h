// The files of this folder have no include guard: dispatch.h includes them once for each
// instruction set, inside a namespace that defines kName, kLanes and kRegisters.

#include "interpolasso/kernels/body/lanes.h"

#include "interpolasso/kernels/body/floats.h"

#include "interpolasso/kernels/body/elementary.h"
#include "interpolasso/kernels/body/links.h"
#include "interpolasso/kernels/body/losses.h"
#include "interpolasso/kernels/body/variances.h"

#include "interpolasso/kernels/body/combine.h"
#include "interpolasso/kernels/body/cross.h"
#include "interpolasso/kernels/body/cross_wide.h"
#include "interpolasso/kernels/body/cycles.h"
#include "interpolasso/kernels/body/panels.h"
#include "interpolasso/kernels/body/planes.h"
#include "interpolasso/kernels/body/rounded.h"
#include "interpolasso/kernels/body/slabs.h"
#include "interpolasso/kernels/body/strips.h"
#include "interpolasso/kernels/body/vectors.h"

#include "interpolasso/kernels/body/blends.h"
#include "interpolasso/kernels/body/blocks.h"

inline constexpr CoordinateTable kCoordinateTable = {
    visit_sparse, visit_dense, add_sparse, add_slab, cross_sparse, cross_slab,
    free_plane,   jump,        products,   mix,      take_jump};

inline constexpr BlockTable kBlockTable = {shrink, weigh, add_image, sweep, dots, blend};

inline constexpr LossTable kLossTable = {exps,    logs, huber,          logistic, poisson,
                                         softmax, glm,  glm_curvatures, risks,    hazards};

inline constexpr Table kTable = {kName,
                                 cross,
                                 cross_wide,
                                 combine,
                                 sums,
                                 dot,
                                 axpy,
                                 rescale,
                                 outside,
                                 gather,
                                 scatter,
                                 strip_outer,
                                 strip_product,
                                 strip_symmetric,
                                 round_to_short,
                                 rounded_cross,
                                 kCoordinateTable,
                                 kBlockTable,
                                 kLossTable};
