#include "model/numeric/real_function.h"

#include <cmath>

#include "model/base/error.h"

namespace tosim {

double real_function(ElementFunction function, double a, double b) {
  using enum ElementFunction;
  switch (function) {
    case add:
      return a + b;
    case sub:
      return a - b;
    case mul:
      return a * b;
    case pow:
      return std::pow(a, b);
    case abs:
      return std::fabs(a);
    case negate:
      return -a;
    case ceil:
      return std::ceil(a);
    case floor:
      return std::floor(a);
    case exp:
      return std::exp(a);
    case log:
      return std::log(a);
    case reciprocal:
      return 1 / a;
    case rsqrt:
      return 1 / std::sqrt(a);
    case sigmoid:
      return 1 / (1 + std::exp(-a));
    case tanh:
      return std::tanh(a);
    case erf:
      return std::erf(a);
    case sin:
      return std::sin(a);
    case cos:
      return std::cos(a);
    default:
      fail(Failure::fault, "{} is not a function of floats", name_of(function));
  }
}

}  // namespace tosim
