#pragma once

#include <functional>

#include "bayes/context.hpp"
#include "bayes/evidence/options.hpp"
#include "bayes/model_space.hpp"

namespace riata {

/// The log prior of one set of `size` of the `count` pooled variables.
using SizePrior = std::function<double(double size, double count)>;

/// The variables and blocks of the estimable candidates, with no column limit and no size prior.
ModelSpace make_model_space(const BayesFactorContext& context, const EvidenceOptions& options);

void set_size_prior(ModelSpace& space, const SizePrior& prior);

/// Rewrites raw `coefficients` as contrasts with the reference levels, which predicts the same. If
/// `model` is given, only the variables of which it has a full set of levels are rewritten.
void apply_reference_levels(const BayesFactorContext& context, const ModelSpace& space,
                            const EvidenceOptions& options, const Indices* model,
                            Vector& coefficients);

}  // namespace riata
