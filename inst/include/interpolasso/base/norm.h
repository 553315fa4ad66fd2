#ifndef INTERPOLASSO_BASE_NORM_H_
#define INTERPOLASSO_BASE_NORM_H_

namespace interpolasso {

// The norm of the coefficients that an estimator keeps small.
enum class Norm { kL1, kL2 };

}  // namespace interpolasso

#endif  // INTERPOLASSO_BASE_NORM_H_
