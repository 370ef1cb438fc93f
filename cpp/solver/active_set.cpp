#include "solver/active_set.hpp"

namespace riata {

ActiveSet::ActiveSet(const Matrix& design, Loss& loss, const SeparablePenalty& penalty)
    : loss_(loss),
      penalty_(penalty),
      entry_thresholds_(penalty.entry_thresholds()),
      hessian_(design, loss, penalty, terms_, values_) {
  const Indices& unpenalized = penalty.layout().unpenalized;
  set_coefficients({});
  loss.update_hessian();
  entry_thresholds_(unpenalized).setConstant(kInfinity);
  unpenalized_count_ =
      add({unpenalized, loss.compute_negative_gradient(unpenalized)}, IfDependent::kReject);
}

void ActiveSet::set_coefficients(const Vector& values) {
  values_ = values;
  negative_gradient_ = loss_.set_coefficients(terms_, values_);
}

Index ActiveSet::add(const KktViolations& violations, IfDependent policy) {
  const Indices kept = hessian_.append(violations.terms, policy);
  for (Vector* vector : {&values_, &negative_gradient_, &l1_subgradient_})
    resize(*vector, size() + std::ssize(kept));
  for (const Index i : kept) {
    const Index term = violations.terms[i];
    negative_gradient_[size()] = violations.negative_gradient[i];
    l1_subgradient_[size()] =
        penalty_.compute_entry_subgradient(term, violations.negative_gradient[i]);
    entry_thresholds_[term] = kInfinity;
    terms_.push_back(term);
  }
  return std::ssize(kept);
}

void ActiveSet::remove(Index position) {
  entry_thresholds_[terms_[position]] = penalty_.entry_thresholds()[terms_[position]];
  hessian_.remove(position);
  terms_.erase(terms_.begin() + position);
  for (Vector* vector : {&values_, &negative_gradient_, &l1_subgradient_}) erase(*vector, position);
}

}  // namespace riata
