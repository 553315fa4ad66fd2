#ifndef INTERPOLASSO_SUPPORT_PENALTY_H_
#define INTERPOLASSO_SUPPORT_PENALTY_H_

namespace interpolasso {

// The norm of the coefficients that an estimator keeps small.
enum class Penalty { kL1, kL2 };

}  // namespace interpolasso

#endif  // INTERPOLASSO_SUPPORT_PENALTY_H_
