#include "core/types.hpp"

#include <numeric>

namespace riata {

Indices make_index_range(Index count) {
  Indices indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

Indices argsort_descending(const Vector& values) {
  Indices order = make_index_range(values.size());
  std::ranges::sort(order, [&](Index a, Index b) {
    return values[a] > values[b] || (values[a] == values[b] && a < b);
  });
  return order;
}

Vector tile(const Vector& values, Index count) {
  Vector tiled(values.size() * count);
  for (Index copy = 0; copy < count; ++copy)
    std::ranges::copy(values, tiled.data() + copy * values.size());
  return tiled;
}

Vector sum_blocks(const Vector& values, Index count) {
  Vector sum = values.head(values.size() / count);
  for (Index block = 1; block < count; ++block)
    sum += values.segment(block * sum.size(), sum.size());
  return sum;
}

Vector repeat_each(const Vector& values, Index count) {
  Vector repeated(values.size() * count);
  for (Index i = 0; i < values.size(); ++i) std::fill_n(&repeated[i * count], count, values[i]);
  return repeated;
}

void erase(Vector& vector, Index position) {
  std::copy(vector.begin() + position + 1, vector.end(), vector.begin() + position);
  vector.conservativeResize(vector.size() - 1);
}

void resize(Vector& vector, Index size) {
  const Index old_size = vector.size();
  vector.conservativeResize(size);
  std::fill(vector.begin() + std::min(old_size, size), vector.end(), 0);
}

Indices gather(const Indices& items, const Indices& indices) {
  Indices gathered(indices.size());
  std::ranges::transform(indices, gathered.begin(), [&](Index index) { return items[index]; });
  return gathered;
}

Vector gather(const Vector& values, const Indices& indices) {
  Vector gathered(std::ssize(indices));
  for (Index i = 0; i < gathered.size(); ++i) gathered[i] = values[indices[i]];
  return gathered;
}

void scatter(const Vector& values, const Indices& indices, Vector& target) {
  for (Index i = 0; i < values.size(); ++i) target[indices[i]] = values[i];
}

Indices sorted_difference(Indices from, Indices excluded) {
  // Active sets mostly differ in their last few terms.
  const auto [from_suffix, excluded_suffix] = std::ranges::mismatch(from, excluded);
  from.erase(from.begin(), from_suffix);
  excluded.erase(excluded.begin(), excluded_suffix);
  std::ranges::sort(from);
  std::ranges::sort(excluded);
  Indices result;
  std::ranges::set_difference(from, excluded, std::back_inserter(result));
  return result;
}

}  // namespace riata
