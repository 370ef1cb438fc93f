#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <vector>

#include "bayes/model_state.hpp"
#include "bayes/top_models.hpp"

namespace riata {

/// Estimates Z = Σ B w by capture and recapture. The models that the other chains visited have a
/// known total weight U_i, and chain i spends a fraction f_i of its time in them, so Z ≈ ΣU / Σf.
class NormalizingConstantEstimator {
 public:
  struct Estimate {
    double log_total;
    /// Infinite if no model was visited by two chains.
    double error;
  };

  explicit NormalizingConstantEstimator(Index chain_count);

  void record_visit(Index chain, const ModelState& state, double log_weight, double duration);
  [[nodiscard]] Estimate estimate() const;
  /// The visited models of the largest weights, as sets of blocks.
  [[nodiscard]] const TopModels& top() const { return top_; }

 private:
  struct VisitedModel {
    double log_weight;
    /// A bit for each chain that visited it before the table was full.
    std::uint64_t chain_mask;
  };

  Index chain_count_;
  /// By hash, an index into `models_`.
  boost::unordered_flat_map<std::uint64_t, Index> indices_;
  std::vector<VisitedModel> models_;
  /// By model, then by chain.
  std::vector<double> durations_;
  Vector total_durations_;
  TopModels top_;
};

}  // namespace riata
