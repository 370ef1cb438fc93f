// The group lasso [1] with a ridge part and limits on the coefficients:
//
//     P(b) = α Σ_G √p_G ‖(f_j s_j b_j), j in G‖ + (1 − α) Σ f_j (s_j b_j)² / (2σ).
//
// p_G counts the group's penalized columns, and the other symbols are those of the elastic net,
// which is the case of groups of one column and no limits.
//
// [1] Yuan and Lin (2006), Model selection and estimation in regression with grouped variables,
//     Journal of the Royal Statistical Society B 68, 49–67.
#include <algorithm>
#include <cmath>

#include "penalty/penalty.hpp"

namespace riata {
namespace {

class GroupLasso final : public Penalty {
 public:
  GroupLasso(PenaltyTraits traits, const PenaltyArguments& arguments, PenaltyGroups groups)
      : Penalty(traits, arguments.layout, arguments.scaling), groups_(std::move(groups)) {}

  [[nodiscard]] PenaltyGroups make_groups() const override { return groups_; }

 private:
  PenaltyGroups groups_;
};

/// Joins the candidates of `groups` that have equal labels.
void merge_groups(const PenaltyArguments& arguments, PenaltyGroups& groups) {
  const Index first = std::ssize(arguments.layout.unpenalized);
  Vector keys = Vector::Constant(groups.size(), kInfinity);
  for (Index i = first; i < groups.size(); ++i)
    keys[i] = -to_double(arguments.group_labels[groups.terms[i]]);
  const Indices order = argsort_descending(keys);
  groups = groups.select_groups(order);
  groups.starts = make_index_range(first + 1);
  for (Index end = first + 1; end <= groups.size(); ++end) {
    if (end < groups.size() && keys[order[end]] == keys[order[end - 1]]) continue;
    const Index begin = groups.starts.back();
    const double column_count =
        to_double(end - begin) / to_double(arguments.layout.predictor_count);
    for (Index i = begin; i < end; ++i) groups.l1_weights[i] *= std::sqrt(column_count);
    groups.starts.push_back(end);
  }
}

}  // namespace

std::unique_ptr<Penalty> make_group_lasso(const PenaltyArguments& arguments,
                                          const Penalty& elastic_net) {
  PenaltyGroups groups = elastic_net.make_groups();
  if (!arguments.group_labels.empty() && arguments.l1_ratio > 0) merge_groups(arguments, groups);
  PenaltyTraits traits = elastic_net.traits();
  traits.is_lasso = false;
  traits.has_groups = groups.group_count() < groups.size();
  traits.is_piecewise_linear = traits.is_piecewise_linear && !traits.has_groups;
  traits.has_limits = !arguments.limits.empty();
  if (traits.has_limits) {
    groups.lower = gather(arguments.limits.lower, groups.terms);
    groups.upper = gather(arguments.limits.upper, groups.terms);
  }
  if (!traits.has_groups && !traits.has_limits) return nullptr;
  return std::make_unique<GroupLasso>(traits, arguments, std::move(groups));
}

}  // namespace riata
