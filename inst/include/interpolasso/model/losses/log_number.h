// A number that is not negative, kept as its logarithm so that it neither overflows nor underflows.
#ifndef INTERPOLASSO_MODEL_LOSSES_LOG_NUMBER_H_
#define INTERPOLASSO_MODEL_LOSSES_LOG_NUMBER_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/base/types.h"

namespace interpolasso::lasso {

class LogNumber {
 public:
  LogNumber() = default;
  explicit LogNumber(double value) : log_(std::log(value)) {}
  static LogNumber exp(double exponent) {
    LogNumber number;
    number.log_ = exponent;
    return number;
  }

  explicit operator double() const { return std::exp(log_); }
  friend double logarithm(LogNumber x) { return x.log_; }

  LogNumber& operator+=(LogNumber other) {
    const double low = std::min(log_, other.log_), high = std::max(log_, other.log_);
    log_ = low == -kInfinity ? high : high + std::log1p(std::exp(low - high));
    return *this;
  }
  friend LogNumber operator+(LogNumber a, LogNumber b) { return a += b; }
  friend LogNumber operator*(LogNumber a, LogNumber b) { return exp(a.log_ + b.log_); }
  friend LogNumber operator/(LogNumber a, LogNumber b) { return exp(a.log_ - b.log_); }

 private:
  double log_ = -kInfinity;
};

inline double logarithm(double x) { return std::log(x); }

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_LOSSES_LOG_NUMBER_H_
