#include "numeric/cholesky.hpp"

#include <algorithm>
#include <cmath>

#include "core/checks.hpp"
#include "numeric/kernels.hpp"
#include "numeric/tile.hpp"

namespace riata {
namespace {

constexpr double kMinRelativePivot = 1e-14;
/// The vectors of one forward substitution.
constexpr Index kPanelSize = 8;

struct Rotation {
  double cosine;
  double sine;

  /// Rotates (carried, next) and returns the first; the second is carried on.
  double apply(double& carried, double next) const {
    const double first = cosine * carried + sine * next;
    carried = cosine * next - sine * carried;
    return first;
  }
};

}  // namespace

Cholesky::Cholesky(Index capacity) {
  entries_.reserve(row_offset(std::min(capacity, kMaxFactorSize + 1)));
}

double Cholesky::relative_pivot(Index i) const {
  return row(i)[i] * row(i)[i] / diagonal_[i];
}

bool Cholesky::has_pivots_above(double threshold) const {
  for (Index i = 0; i < size(); ++i) {
    if (!(relative_pivot(i) > threshold)) return false;
  }
  return true;
}

double Cholesky::log_determinant() const {
  double total = 0;
  for (const double inverse : inverse_pivots_) total -= 2 * std::log(inverse);
  return total;
}

template <int Count>
void Cholesky::substitute_four(Index i, double* const* vectors) const {
  const std::array rows{row(i), row(i + 1), row(i + 2), row(i + 3)};
  const auto dots = tile<4, Count, double>(rows.data(), vectors, 0, i);
  for (int r = 0; r < Count; ++r) {
    double* x = vectors[r] + i;
    for (int l = 0; l < 4; ++l) {
      double remainder = x[l] - dots[r][l];
      for (int m = 0; m < l; ++m) remainder -= rows[l][i + m] * x[m];
      x[l] = remainder * inverse_pivots_[i + l];
    }
  }
}

// Forward substitution for the entries [begin, end) of several vectors at once.
void Cholesky::substitute(Index begin, Index end, std::span<double* const> vectors) const {
  Index i = begin;
  for (; i + 4 <= end; i += 4) {
    Index v = 0;
    for (; v + 2 <= std::ssize(vectors); v += 2) substitute_four<2>(i, &vectors[v]);
    if (v < std::ssize(vectors)) substitute_four<1>(i, &vectors[v]);
  }
  for (; i < end; ++i) {
    for (double* x : vectors) x[i] = (x[i] - dot(row(i), x, i)) * inverse_pivots_[i];
  }
}

Indices Cholesky::append(Index count, const RowFiller& fill, IfDependent policy) {
  const Index first = size();
  check_matrix_size(first + count, (first + count + 2) / 2);
  entries_.resize(row_offset(first + count));
  std::vector<double*> rows(count);
  for (Index i = 0; i < count; ++i) rows[i] = row(first + i);
  fill(rows);

  Indices kept;
  Indices rejected;
  for (Index panel = 0; panel < count; panel += kPanelSize) {
    const auto panel_rows = std::span(rows).subspan(panel, std::min(kPanelSize, count - panel));
    substitute(0, first + panel, panel_rows);
    for (double* const& x : panel_rows) {
      const Index i = size();
      substitute(first + panel, i, {&x, 1});
      const double diagonal = std::max(x[i], std::numeric_limits<double>::min());
      const double squared_pivot = x[i] - dot(x, x, i);
      const bool reject =
          policy == IfDependent::kReject && !(squared_pivot > kRankTolerance * diagonal);
      x[i] = std::sqrt(std::max(squared_pivot, kMinRelativePivot * diagonal));
      diagonal_.push_back(diagonal);
      inverse_pivots_.push_back(reject ? 0 : 1 / x[i]);  // with 0, later rows ignore this one
      (reject ? rejected : kept).push_back(i - first);
    }
  }
  std::for_each(rejected.rbegin(), rejected.rend(), [&](Index i) { remove(first + i); });
  return kept;
}

// Each later row has one entry too many; Givens rotations of adjacent columns clear it.
void Cholesky::remove(Index position, std::span<Vector> transformed) {
  const Index last = size() - 1;
  std::vector<Rotation> rotations(last);
  const auto rotate = [&](const double* source, double* target, Index end) {
    double carried = source[position];
    for (Index j = position; j < end; ++j) target[j] = rotations[j].apply(carried, source[j + 1]);
    return carried;
  };
  for (Index i = position; i < last; ++i) {
    const double* source = row(i + 1);
    double* target = row(i);
    std::copy_n(source, position, target);
    const double carried = rotate(source, target, i);
    const double pivot = std::sqrt(carried * carried + source[i + 1] * source[i + 1]);
    rotations[i] = {carried / pivot, source[i + 1] / pivot};
    target[i] = pivot;
    diagonal_[i] = diagonal_[i + 1];
    inverse_pivots_[i] = 1 / pivot;
  }
  for (Vector& v : transformed) {
    rotate(v.data(), v.data(), last);
    v.conservativeResize(last);
  }
  truncate(last);
}

void Cholesky::truncate(Index size) {
  entries_.resize(row_offset(size));
  diagonal_.resize(size);
  inverse_pivots_.resize(size);
}

Vector Cholesky::solve_lower(Vector v) const {
  double* const x = v.data();
  substitute(0, size(), {&x, 1});
  return v;
}

Eigen::MatrixXd Cholesky::invert_lower() const {
  Eigen::MatrixXd inverse = Eigen::MatrixXd::Identity(size(), size());
  std::vector<double*> columns(size());
  for (Index j = 0; j < size(); ++j) columns[j] = inverse.col(j).data();
  for (Index j = 0; j < size(); j += kPanelSize)
    substitute(j, size(), std::span(columns).subspan(j, std::min(kPanelSize, size() - j)));
  return inverse;
}

Vector Cholesky::solve_upper(Vector v) const {
  for (Index end = size(); end > 0;) {
    const Index begin = std::max<Index>(end - 4, 0);
    std::array<const double*, 4> rows{};
    std::array<double, 4> factors{};
    for (Index i = end - 1; i >= begin; --i) {
      v[i] *= inverse_pivots_[i];
      rows[i - begin] = row(i);
      factors[i - begin] = -v[i];
      for (Index j = begin; j < i; ++j) v[j] -= row(i)[j] * v[i];
    }
    if (begin > 0) gemv_columns(rows, factors.data(), 0, begin, v.data());
    end = begin;
  }
  return v;
}

}  // namespace riata
