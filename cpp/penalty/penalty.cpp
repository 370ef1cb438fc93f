// The registry of penalties.
#include "penalty/penalty.hpp"

#include "core/on_demand.hpp"

namespace riata {

std::unique_ptr<Penalty> make_penalty(const PenaltyArguments& arguments) {
  std::unique_ptr<Penalty> elastic_net = make_elastic_net(arguments);
  if (!arguments.group_labels.empty() || !arguments.limits.empty()) {
    require_full_module();
    if (auto group_lasso = make_group_lasso(arguments, *elastic_net)) return group_lasso;
  }
  return elastic_net;
}

}  // namespace riata
