#include "bayes/enumeration/subset_batch.hpp"

#include <bit>

#include "numeric/cholesky.hpp"
#include "numeric/elementary.hpp"

// Loops process two subsets s a time. If there is only one, the second value is padding.
namespace riata {

using simd::Doubles;
using simd::load;
using simd::Longs;
using simd::splat;
using simd::store;

SubsetBatch::SubsetBatch() {
  pool_.reserve(8 * kCapacity);
  const auto allocate = [&](Index level) {
    pool_.resize(pool_.size() + (std::size_t{1} << level) + 2);
    return &*(pool_.end() - (Index{1} << level) - 2);
  };
  for (Index i = 0; i <= kMaxColumns; ++i) {
    for (Index j = i; j <= kMaxColumns; ++j) gram_[i][j] = allocate(i);
    if (i < kMaxColumns) slopes_[i] = allocate(i);
  }
}

bool SubsetBatch::eliminate(const QrFactor& qr, Index rank) {
  constexpr double kMinRelativeRss = 1e-5;
  const Index last = column_count_ = qr.column_count() - 1;
  for (Index i = 0; i <= last; ++i) {
    for (Index j = i; j <= last; ++j) gram_[i][j][0] = qr.compute_inner_product(i, j);
  }
  ranks_[0] = rank;
  for (Index t = 0; t < last; ++t) {
    const Index half = Index{1} << t;
    double* inverses = gram_[t][t];
    for (Index s = 0; s < half; s += 2) {
      const Doubles pivot = load(inverses + s);
      const auto adds_rank = __builtin_bit_cast(Longs, pivot > splat(kRankTolerance));
      store(inverses + s, __builtin_bit_cast(Longs, 1 / pivot) & adds_rank);
      store(&ranks_[half + s], simd::load_as<Longs>(&ranks_[s]) - adds_rank);
    }
    for (Index i = t + 1; i <= last; ++i) {
      double* factors = gram_[t][i];
      double* square = gram_[i][i];
      for (Index s = 0; s < half; s += 2) {
        const Doubles cross = load(factors + s);
        const Doubles factor = cross * load(inverses + s);
        store(factors + s, factor);
        store(square + half + s, load(square + s) - factor * cross);
      }
      for (Index j = i + 1; j <= last; ++j) {
        double* target = gram_[i][j];
        const double* cross = gram_[t][j];
        for (Index s = 0; s < half; s += 2) {
          store(target + half + s, load(target + s) - load(factors + s) * load(cross + s));
        }
      }
    }
  }
  const double* rss_ratios = gram_[last][last];
  return rss_ratios[0] <= kMinRssRatio ||
         rss_ratios[subset_count() - 1] >= kMinRelativeRss * rss_ratios[0];
}

double SubsetBatch::compute_log_weights(FactorTable& table, const BayesFactor& factor,
                                        const double* log_size_prior, double log_prior_offset) {
  double* v = gram_[column_count_][column_count_];
  const Index count = subset_count();
  for (Index s = 0; s < count; s += 2) {
    const Doubles rss_ratio = simd::min(simd::max(splat(kMinRssRatio), load(v + s)), splat(1));
    store(v + s, factor.compute_statistic_unclamped(rss_ratio) + 1);
  }
  for (Index subset = 0; subset < count; ++subset) {
    const Doubles evidence = table.at(static_cast<Index>(ranks_[subset]), v[subset]);
    weights_[subset] = evidence[0] + log_prior_offset +
                       log_size_prior[std::popcount(static_cast<std::uint32_t>(subset))];
    shrinkages_[subset] = evidence[1];
  }
  if (count == 1) return weights_[0];
  Doubles maximum = splat(-kInfinity);
  for (Index s = 0; s < count; s += 2) maximum = simd::max(maximum, load(&weights_[s]));
  return std::max(maximum[0], maximum[1]);
}

double SubsetBatch::exponentiate_weights(double shift, double* totals) {
  constexpr double kMinLogWeight = -300;  // avoids subnormal products of weights
  const Index count = subset_count();
  for (Index s = 0; s < count; s += 2) {
    store(&weights_[s], simd::max(load(&weights_[s]) - shift, splat(kMinLogWeight)));
  }
  exp_in_place(weights_.data(), count);
  weights_[count] = 0;
  Doubles sum{};
  for (Index s = 0; s < count; s += 2) {
    const Doubles weight = load(&weights_[s]);
    sum += weight;
    store(totals + s, load(totals + s) + weight);
    store(&shrinkages_[s], load(&shrinkages_[s]) * weight);
  }
  return simd::sum(sum);
}

// Back-substitution is linear, so it can act on sums over whole subtrees.
void SubsetBatch::add_slopes(double* sums) {
  double* masses = shrinkages_.data();
  for (Index t = column_count_ - 1; t >= 0; --t) {
    const Index half = Index{1} << t;
    double* slopes = slopes_[t];
    const double* response_factors = gram_[t][column_count_];
    for (Index s = 0; s < half; s += 2) {
      const Doubles included = load(masses + half + s);
      store(slopes + s, included * load(response_factors + s));
      store(masses + s, load(masses + s) + included);
    }
    for (Index l = t + 1; l < column_count_; ++l) {
      double* later_slopes = slopes_[l];
      const double* factors = gram_[t][l];
      for (Index s = 0; s < half; s += 2) {
        const Doubles included = load(later_slopes + half + s);
        store(slopes + s, load(slopes + s) - included * load(factors + s));
        store(later_slopes + s, load(later_slopes + s) + included);
      }
    }
  }
  for (Index t = 0; t < column_count_; ++t) sums[t] += slopes_[t][0];
  sums[column_count_] += masses[0];
}

}  // namespace riata
