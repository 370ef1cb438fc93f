#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <functional>
#include <limits>
#include <vector>

namespace riata {

using Index = Eigen::Index;
using Indices = std::vector<Index>;
using Vector = Eigen::VectorXd;

/// Receives the completed and total work of a job. It cancels the job by throwing.
using Progress = std::function<void(Index done, Index total)>;

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

/// For work of unknown size: reports no progress, but lets `progress` cancel the job.
inline Progress make_cancellation_check(const Progress& progress) {
  return [&progress](Index /*done*/, Index /*total*/) { progress(0, 1); };
}

constexpr double to_double(Index count) {
  return static_cast<double>(count);
}

inline Vector to_vector(const std::vector<double>& values) {
  return Eigen::Map<const Vector>(values.data(), std::ssize(values));
}

/// 0, 1, …, count − 1
Indices make_index_range(Index count);
/// The indices that sort `values` in decreasing order. The sort is stable.
Indices argsort_descending(const Vector& values);
/// items[indices[0]], items[indices[1]], …
Indices gather(const Indices& items, const Indices& indices);
Vector gather(const Vector& values, const Indices& indices);
/// Sets target[indices[i]] to values[i].
void scatter(const Vector& values, const Indices& indices, Vector& target);
/// The sorted elements of `from` that are not in `excluded`. Neither may contain duplicates.
Indices sorted_difference(Indices from, Indices excluded);

inline void append(Indices& items, const Indices& suffix) {
  items.insert(items.end(), suffix.begin(), suffix.end());
}

/// `count` copies of `values`, one after the other.
Vector tile(const Vector& values, Index count);
/// The sum of the `count` consecutive blocks of `values`: the transpose of tile.
Vector sum_blocks(const Vector& values, Index count);
/// `count` copies of the first value, then of the second, and so on.
Vector repeat_each(const Vector& values, Index count);

void erase(Vector& vector, Index position);
/// Keeps the values, and pads with 0.
void resize(Vector& vector, Index size);

}  // namespace riata
