#pragma once

#include <boost/random/binomial_distribution.hpp>
#include <cstdint>

#include "core/random.hpp"

namespace riata {

inline double draw_binomial(Random& random, double trials, double probability) {
  if (probability >= 1) return trials;
  return static_cast<double>(boost::random::binomial_distribution<std::int64_t>(
      static_cast<std::int64_t>(trials), probability)(random));
}

}  // namespace riata
