#ifndef INTERPOLASSO_BASE_ERRORS_H_
#define INTERPOLASSO_BASE_ERRORS_H_

#include <stdexcept>

namespace interpolasso {

// The request has no answer as it stands.
struct InputError : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

// No answer could be certified.
struct ConvergenceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The request is past a stated limit, or past the memory at hand.
struct LimitError : std::length_error {
  using std::length_error::length_error;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_BASE_ERRORS_H_
