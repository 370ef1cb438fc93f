// A response of 0 or 1, with d_i = −2 log P(y_i | η_i), or the successes among several trials.
#pragma once

#include <memory>

#include "family/links.hpp"
#include "family/separable_family.hpp"

namespace riata {

/// What all links share: the strata and the held-out measures.
class Binomial : public SeparableFamily {
 public:
  /// `response.y` is each row's proportion of events.
  Binomial(const Response& response, const Vector& weights, double null_intercept,
           FamilyTraits traits)
      : SeparableFamily(traits, weights, null_intercept),
        signs_(2 * response.y.array() - 1),
        offset_(response.offset.array() + null_intercept) {}

  [[nodiscard]] Indices get_resampling_strata() const override;

  [[nodiscard]] std::optional<double> score_held_out(
      std::string_view measure, const HeldOutPredictions& predictions) const override;

 protected:
  [[nodiscard]] bool is_event(Index row) const { return signs_[row] > 0; }
  /// 2y − 1
  [[nodiscard]] const Vector& signs() const { return signs_; }
  /// It includes the null intercept.
  [[nodiscard]] const Vector& offset() const { return offset_; }

 private:
  /// 1 − AUC: the probability that a non-event ranks above an event, with a tie counted as ½.
  [[nodiscard]] std::optional<double> compute_discordance(
      const HeldOutPredictions& predictions) const;

  Vector signs_;
  Vector offset_;
};

std::unique_ptr<Binomial> make_logit_binomial(const Response& response, const Vector& weights,
                                              double null_intercept);
std::unique_ptr<Binomial> make_noncanonical_binomial(const Link& link, const Response& response,
                                                     const Vector& weights, double null_intercept);
/// For proportions of several trials. `link` is null for the logit.
std::unique_ptr<Binomial> make_grouped_binomial(const Link* link, const Response& response,
                                                const Vector& weights, double null_intercept);

}  // namespace riata
