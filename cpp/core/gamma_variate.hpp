#pragma once

#include <boost/random/gamma_distribution.hpp>
#include <cmath>

#include "core/random.hpp"

namespace riata {

/// The logarithm of a gamma variate with mean 1 and variance 1 / shape. It may be −∞.
inline double draw_log_gamma(double shape, Random& random) {
  return std::log(boost::random::gamma_distribution<double>(shape)(random) / shape);
}

}  // namespace riata
