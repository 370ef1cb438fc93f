#pragma once

#include <cstdint>
#include <vector>

#include "bayes/model_space.hpp"

namespace riata {

/// One model of a ModelSpace, with its prior and that of each neighbor. A flip adds or removes a
/// block, and costs O(levels + parents + children). The model may be invalid between flips.
class ModelState {
 public:
  /// Starts at the null model. `space` must not change while the state is in use.
  explicit ModelState(const ModelSpace& space);

  [[nodiscard]] const ModelSpace& space() const { return space_; }
  /// In no particular order.
  [[nodiscard]] const Indices& blocks() const { return blocks_; }
  [[nodiscard]] bool has(Index block) const { return neighbors_[block].is_included; }
  [[nodiscard]] Index count_blocks(Index variable) const { return block_counts_[variable]; }
  [[nodiscard]] Index column_count() const { return column_count_; }
  [[nodiscard]] Index pooled_count() const { return pooled_count_; }
  [[nodiscard]] Index source_variable_count() const { return source_variable_count_; }
  /// A Zobrist hash of the blocks.
  [[nodiscard]] std::uint64_t hash() const { return hash_; }

  [[nodiscard]] double log_prior() const {
    return space_.log_size_prior[pooled_count_] + log_prior_offset_;
  }
  /// log_prior() without the term for the model's size.
  [[nodiscard]] double log_prior_offset() const { return log_prior_offset_; }
  /// The logarithm of the number of models that differ from this one only in a reference level.
  [[nodiscard]] double compute_log_multiplicity() const;

  /// Whether flipping `block` adds or removes its variable.
  [[nodiscard]] bool is_pivotal(Index block) const { return neighbors_[block].is_pivotal; }
  /// Whether flipping `block` in a valid model gives a valid model.
  [[nodiscard]] bool can_flip(Index block) const {
    const Neighbor& neighbor = neighbors_[block];
    return neighbor.is_allowed && column_count_ + neighbor.column_change <= space_.column_limit;
  }
  /// The change in log_prior() from flipping `block`, whether or not that is valid.
  [[nodiscard]] double get_log_prior_change(Index block) const {
    const Neighbor& neighbor = neighbors_[block];
    return neighbor.offset_change + space_.log_size_prior[pooled_count_ + neighbor.size_change] -
           space_.log_size_prior[pooled_count_];
  }
  /// Whether the model is regular, has every parent, and has at most the maximum of levels.
  [[nodiscard]] bool is_valid() const;

  void flip(Index block);
  /// The same flips in turn, with the cost in levels paid once for each variable.
  void flip_all(const Indices& blocks);
  /// A flip in O(blocks), after which the functions of the neighbors are invalid.
  void flip_without_neighbors(Index block);
  /// The blocks to flip in order to reach `model`, removals first.
  [[nodiscard]] Indices find_flips(const Indices& model) const;

 private:
  struct Neighbor {
    double offset_change = 0;
    Index column_change = 0;
    Index size_change = 0;
    bool is_included = false;
    bool is_pivotal = true;
    bool is_allowed = true;
  };

  [[nodiscard]] bool has_parents(const Variable& variable) const;
  /// For `count` blocks from `first_block`, of one variable.
  void update_neighbors(Index first_block, Index count);
  void update_neighbors(Index variable_index);
  void update_relatives(Index variable_index);
  /// Requires that the block's own neighbor is up to date.
  void apply_flip(Index block);

  const ModelSpace& space_;
  Indices blocks_;
  std::vector<Neighbor> neighbors_;
  Indices block_counts_;
  Index column_count_ = 0;
  Index pooled_count_ = 0;
  Index source_variable_count_ = 0;
  double log_prior_offset_ = 0;
  std::uint64_t hash_ = 0;
};

/// A pseudorandom key. The XOR of the keys of a set's elements is its Zobrist hash.
std::uint64_t get_hash_key(Index index);

}  // namespace riata
