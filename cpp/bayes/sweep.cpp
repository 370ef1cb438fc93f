#include "bayes/sweep.hpp"

#include <algorithm>
#include <utility>

#include "bayes/bayes_factor.hpp"
#include "core/checks.hpp"
#include "numeric/kernels.hpp"

namespace riata {
namespace {

constexpr double kCancellationLimit = 1e-8;
constexpr Index kPivotsBetweenRebuilds = 1000;
/// Removing a column with a smaller pivot leaves too much roundoff.
constexpr double kMinRemovalPivot = 1e-5;

}  // namespace

Sweep::Sweep(Projection& projection, bool recomputes_small_residuals)
    : projection_(projection),
      min_subtracted_ratio_(recomputes_small_residuals ? kCancellationLimit : -kInfinity) {
  clear();
}

void Sweep::clear() {
  basis_.clear();
  aliased_columns_.clear();
  rows_.clear();
  gram_rows_.clear();
  positions_.assign(projection_.size(), kNone);
  diagonal_.resize(projection_.size());
  for (Index j = 0; j < diagonal_.size(); ++j) diagonal_[j] = projection_.is_estimable(j) ? 1 : 0;
  products_ = projection_.get_response_products();
  rss_ratio_ = 1;
  min_accurate_ratio_ = min_subtracted_ratio_;
  pivot_count_ = 0;
}

// Sweeps column j in (sign 1) or out (sign −1), given its row of the swept matrix.
void Sweep::pivot(Index j, const Vector& row, double sign) {
  const double inverse = 1 / diagonal_[j];
  rss_ratio_ -= products_[j] * products_[j] * inverse;
  pointers_.assign(1, products_.data());
  for (Vector& other : rows_) pointers_.push_back(other.data());
  factors_.clear();
  for (const double* other : pointers_) factors_.push_back(-other[j] * inverse);
  add_outer_product(row.data(), row.size(), factors_.data(), pointers_);
  for (std::size_t i = 0; i < pointers_.size(); ++i) pointers_[i][j] = -sign * factors_[i];
  diagonal_ -= inverse * row.cwiseAbs2();
  diagonal_[j] = -inverse;
  projection_.work += 2 * to_double(row.size()) * to_double(std::ssize(rows_) + 2);
  ++pivot_count_;
}

void Sweep::add_column(Index j) {
  if (diagonal_[j] <= kRankTolerance) {
    aliased_columns_.push_back(j);
    return;
  }
  Projection::Row gram = projection_.get_gram_row(j);
  Vector row = *gram;
  pointers_.clear();
  factors_.clear();
  for (std::size_t i = 0; i < basis_.size(); ++i) {
    pointers_.push_back(rows_[i].data());
    factors_.push_back(-(*gram)[basis_[i]]);
  }
  gemv_columns(pointers_, factors_.data(), 0, row.size(), row.data());
  for (std::size_t i = 0; i < basis_.size(); ++i) row[basis_[i]] = rows_[i][j];
  pivot(j, row, 1);
  row *= -diagonal_[j];
  row[j] = diagonal_[j];
  positions_[j] = std::ssize(basis_);
  basis_.push_back(j);
  rows_.push_back(std::move(row));
  gram_rows_.push_back(std::move(gram));
}

void Sweep::add(const Indices& columns) {
  check_matrix_size(2 * (std::ssize(basis_) + std::ssize(columns)), projection_.size());
  projection_.prefetch_gram_rows(columns);
  for (const Index j : columns) add_column(j);
  recompute_if_inaccurate(false);
}

void Sweep::remove(const Indices& columns) {
  bool must_rebuild = false;
  for (const Index j : columns) {
    const Index position = positions_[j];
    if (position == kNone) {
      std::erase(aliased_columns_, j);
      continue;
    }
    must_rebuild = must_rebuild || -1 / diagonal_[j] < kMinRemovalPivot;
    const auto swap_remove = [position](auto& items) {
      std::swap(items[position], items.back());
      auto removed = std::move(items.back());
      items.pop_back();
      return removed;
    };
    positions_[basis_.back()] = position;
    positions_[swap_remove(basis_)] = kNone;
    swap_remove(gram_rows_);
    const Vector row = swap_remove(rows_);
    pivot(j, row, -1);
  }
  if (!must_rebuild) {
    for (const Index j : std::exchange(aliased_columns_, {})) add_column(j);
  }
  recompute_if_inaccurate(must_rebuild);
}

void Sweep::recompute_if_inaccurate(bool must_rebuild) {
  if (must_rebuild || pivot_count_ > kPivotsBetweenRebuilds + std::ssize(basis_)) {
    Indices columns = basis_;
    append(columns, aliased_columns_);
    clear();
    for (const Index j : columns) add_column(j);
  }
  min_accurate_ratio_ = min_subtracted_ratio_;
  if (rss_ratio_ >= min_subtracted_ratio_) return;
  Vector residual;
  rss_ratio_ = projection_.fit(basis_, residual).rss_ratio;
  const Vector products = projection_.multiply_transpose(residual);
  for (Index j = 0; j < products_.size(); ++j) {
    if (!is_in_basis(j)) products_[j] = products[j];
  }
  min_accurate_ratio_ = rss_ratio_ > kMinRssRatio ? kCancellationLimit * rss_ratio_ : -kInfinity;
}

ResidualFit Sweep::refit_with(const Indices& columns) {
  Indices model = basis_;
  append(model, columns);
  Vector residual;
  return projection_.fit(model, residual);
}

double Sweep::get_swept_entry(Index a, Index b) {
  if (a == b) return diagonal_[a];
  if (is_in_basis(a)) return rows_[positions_[a]][b];
  if (is_in_basis(b)) return rows_[positions_[b]][a];
  double value = projection_.get_gram_entry(a, b);
  for (std::size_t i = 0; i < basis_.size(); ++i) value -= (*gram_rows_[i])[a] * rows_[i][b];
  return value;
}

// Gaussian elimination on the swept submatrix of the changing columns, with y last.
ResidualFit Sweep::evaluate_move(const Indices& leaving, const Indices& entering) {
  Indices changing = leaving;
  std::erase_if(changing, [&](Index j) { return !is_in_basis(j); });
  const Index leaving_count = std::ssize(changing);
  if (leaving_count > 0 && !aliased_columns_.empty())
    append(changing, sorted_difference(aliased_columns_, leaving));
  append(changing, entering);
  if (entering.size() > 2) projection_.prefetch_gram_rows(entering);
  const Index size = std::ssize(changing);
  check_matrix_size(size + 1, size + 1);
  Eigen::MatrixXd block(size + 1, size + 1);
  // With more columns, a whole Gram row costs less than its entries one by one.
  constexpr Index kMaxEntrywiseSize = 64;
  for (Index a = 0; a < size; ++a) {
    if (size - a > kMaxEntrywiseSize) projection_.get_gram_row(changing[a]);
    for (Index b = a; b < size; ++b) block(b, a) = get_swept_entry(changing[a], changing[b]);
    block(size, a) = products_[changing[a]];
  }
  block(size, size) = rss_ratio_;
  projection_.work +=
      to_double(size) * to_double(size) * to_double(size + 4 * std::ssize(basis_)) + 1000;

  Index rank = std::ssize(basis_);
  for (Index t = 0; t < size; ++t) {
    if (t >= leaving_count && block(t, t) <= kRankTolerance) continue;
    rank += t < leaving_count ? -1 : 1;
    for (Index a = t + 1; a <= size; ++a) {
      const double factor = block(a, t) / block(t, t);
      for (Index b = a; b <= size; ++b) block(b, a) -= factor * block(b, t);
    }
  }
  const double ratio = block(size, size);
  return leaving.empty() && ratio < min_accurate_ratio_ ? refit_with(entering)
                                                        : ResidualFit{ratio, rank};
}

std::vector<Sweep::Addition> Sweep::find_best_additions(Index leaving, const Vector& bonuses,
                                                        Index count) const {
  // Of columns that tie, as duplicates do, the first wins whatever the roundoff.
  constexpr double kTieFactor = 1 - 1e-9;
  const Vector& row = leaving == kNone ? products_ : rows_[positions_[leaving]];
  const double inverse = leaving == kNone ? 0 : 1 / diagonal_[leaving];
  const double slope = leaving == kNone ? 0 : products_[leaving];
  std::vector<Addition> best;
  double threshold = std::numeric_limits<double>::lowest();
  for (Index j = 0; j < products_.size(); ++j) {
    const double square = diagonal_[j] - row[j] * row[j] * inverse;
    const double product = products_[j] - row[j] * slope * inverse;
    if (!(kTieFactor * product * product > (threshold - bonuses[j]) * square) ||
        square <= kRankTolerance || is_in_basis(j))
      continue;
    const double decrease = product * product / square;
    const auto position = std::ranges::find_if(best, [&](const Addition& other) {
      return other.priority < kTieFactor * decrease + bonuses[j];
    });
    best.insert(position,
                {j, rss_ratio_ - slope * slope * inverse - decrease, decrease + bonuses[j]});
    if (std::ssize(best) > count) best.pop_back();
    if (std::ssize(best) == count) threshold = best.back().priority;
  }
  return best;
}

}  // namespace riata
