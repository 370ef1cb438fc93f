#include "resample/stratified_sampler.hpp"

#include "core/binomial_variate.hpp"

namespace riata {

StratifiedSampler::StratifiedSampler(const Problem& problem, bool keeps_rows_whole)
    : groups_(problem.options.get_resampling_groups()),
      counts_(problem.options.frequencies),
      keeps_rows_whole_(keeps_rows_whole) {
  constexpr double kMaxListedCopies = 2e6;
  if (counts_.size() == 0) counts_.setOnes(problem.weights.row_count());
  is_aggregated_ = groups_.empty() && !keeps_rows_whole &&
                   counts_.sum() > to_double(counts_.size()) + kMaxListedCopies;
  Indices row_strata = problem.family->get_resampling_strata();
  row_strata.resize(counts_.size(), 0);
  if (!groups_.empty()) {
    list_groups(row_strata);
    return;
  }
  strata_.resize(std::ranges::max(row_strata) + 1);
  for (Index row = 0; row < counts_.size(); ++row) {
    Indices& members = strata_[row_strata[row]];
    const double copies =
        is_aggregated_ || keeps_rows_whole ? std::min(counts_[row], 1.0) : counts_[row];
    members.insert(members.end(), static_cast<std::size_t>(copies), row);
  }
}

// Clusters are stratified only if each lies within one stratum.
void StratifiedSampler::list_groups(const Indices& row_strata) {
  Indices group_strata(groups_.group_count());
  for (Index row = 0; const Index group : groups_.indices) group_strata[group] = row_strata[row++];
  if (groups_.is_time || gather(group_strata, groups_.indices) != row_strata)
    std::ranges::fill(group_strata, 0);
  strata_.resize(std::ranges::max(group_strata) + 1);
  for (Index group = 0; group < groups_.group_count(); ++group) {
    if (groups_.counts[group] > 0) strata_[group_strata[group]].push_back(group);
  }
}

Vector StratifiedSampler::expand_counts(const RowGroups& units, const Vector& unit_counts) const {
  return counts_.cwiseProduct(Vector(unit_counts(units.indices)));
}

Vector StratifiedSampler::draw_group_fold(Random random, Index fold_count, Index fold) const {
  const RowGroups units = groups_.is_time ? groups_.merge_consecutive(fold_count) : groups_;
  Vector is_held_out = Vector::Zero(units.group_count());
  if (groups_.is_time) {
    if (fold < units.group_count()) is_held_out[fold] = 1;
    return expand_counts(units, is_held_out);
  }
  for (Index position = 0; Indices members : strata_) {
    random.shuffle(members);
    for (const Index group : members) is_held_out[group] = position++ % fold_count == fold ? 1 : 0;
  }
  return expand_counts(units, is_held_out);
}

Vector StratifiedSampler::draw_group_bootstrap(Random random) const {
  const RowGroups units = groups_.make_independent_units();
  Vector drawn = Vector::Zero(units.group_count());
  for (const Indices& members :
       groups_.is_time ? std::vector<Indices>{make_index_range(drawn.size())} : strata_) {
    for (std::size_t draw = 0; draw < members.size(); ++draw)
      ++drawn[members[random.uniform_int(std::ssize(members))]];
  }
  return expand_counts(units, drawn);
}

Vector StratifiedSampler::compute_stratum_sizes() const {
  Vector sizes(std::ssize(strata_));
  for (Index i = 0; const Indices& members : strata_)
    sizes[i++] = is_aggregated_ ? Vector(counts_(members)).sum() : to_double(std::ssize(members));
  return sizes;
}

Vector StratifiedSampler::draw_fold(Random random, Index fold_count, Index fold) const {
  if (!groups_.empty()) return draw_group_fold(random, fold_count, fold);
  Vector held_out = Vector::Zero(counts_.size());
  if (is_aggregated_) {
    Vector remaining = counts_;
    for (Index current = 0; current <= fold; ++current) {
      for (Index row = 0; row < held_out.size(); ++row) {
        held_out[row] = draw_binomial(random, remaining[row], 1 / to_double(fold_count - current));
        remaining[row] -= held_out[row];
      }
    }
    return held_out;
  }
  Index position = 0;
  for (Indices members : strata_) {
    random.shuffle(members);
    for (const Index row : members) {
      if (position++ % fold_count == fold) held_out[row] += keeps_rows_whole_ ? counts_[row] : 1;
    }
  }
  return held_out;
}

Vector StratifiedSampler::draw_bootstrap(Random random) const {
  if (!groups_.empty()) return draw_group_bootstrap(random);
  Vector drawn = Vector::Zero(counts_.size());
  for (const Indices& members : strata_) {
    if (!is_aggregated_) {
      for (std::size_t draw = 0; draw < members.size(); ++draw)
        ++drawn[members[random.uniform_int(std::ssize(members))]];
      continue;
    }
    double remaining_count = Vector(counts_(members)).sum();
    double remaining_draws = remaining_count;
    for (const Index row : members) {
      drawn[row] = draw_binomial(random, remaining_draws, counts_[row] / remaining_count);
      remaining_draws -= drawn[row];
      remaining_count -= counts_[row];
    }
  }
  return drawn;
}

}  // namespace riata
