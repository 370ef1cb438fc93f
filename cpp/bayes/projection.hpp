#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "bayes/whitening.hpp"
#include "data/matrix.hpp"
#include "numeric/orthogonal.hpp"

namespace riata {

/// The problem of minimizing ‖response − TZb‖². For a GLM it is that of one Newton step.
struct WorkingModel {
  std::shared_ptr<const Whitening> whitening;
  /// Already whitened.
  Vector response;
  /// Set if the rows of the whitened problem are not independent observations. For u = Tv of norm
  /// 1, it gives each row's term in the score along v, divided by the exact √(v'Hv).
  std::function<Vector(const Vector& u)> compute_scores;
};

struct ResidualFit {
  /// Q: the model's RSS divided by that of the fixed columns alone.
  double rss_ratio;
  Index rank;
};

struct NormalSolution {
  Vector values;
  /// Of the Gram matrix of the whitened columns.
  Cholesky factor;
};

/// A WorkingModel with the fixed columns projected out, and the candidate columns V and the
/// response y scaled to norm 1. V is never stored. Construction costs O(np) per fixed column.
class Projection {
 public:
  using Row = std::shared_ptr<const Vector>;

  Projection(const Matrix& design, Indices fixed, Indices candidates, const WorkingModel& model);

  [[nodiscard]] Index size() const { return std::ssize(candidates_); }
  /// The RSS of the fixed columns alone.
  [[nodiscard]] double null_rss() const { return null_rss_; }
  [[nodiscard]] const Vector& response() const { return response_; }
  /// False if candidate j is in the span of the fixed columns. Its column of V is then 0.
  [[nodiscard]] bool is_estimable(Index j) const { return inverse_norms_[j] > 0; }
  /// The factor that converts a slope on V to a coefficient of the standardized column.
  [[nodiscard]] double slope_scale(Index j) const {
    return std::sqrt(null_rss_) * inverse_norms_[j];
  }

  [[nodiscard]] Vector compute_column(Index j) const;
  /// V'v, for a v orthogonal to the fixed columns.
  Vector multiply_transpose(const Vector& v);
  /// V'y
  const Vector& get_response_products();
  /// A row of V'V. Recent rows are cached.
  Row get_gram_row(Index j);
  /// Caches those rows in one pass, if that is faster than one by one.
  void prefetch_gram_rows(const Indices& columns);
  double get_gram_entry(Index a, Index b);
  /// The fit of the fixed columns and these candidates on the design's scale, by the normal
  /// equations. Empty if the columns are nearly dependent.
  std::optional<NormalSolution> solve_normal_equations(const Indices& columns);
  /// Fits by orthogonalization, which stays accurate for a small RSS, and sets `residual`.
  ResidualFit fit(const Indices& columns, Vector& residual);

  /// The coefficients of candidate j, or of the response, regressed on the fixed columns.
  [[nodiscard]] Vector regress_on_fixed(Index j) const;
  [[nodiscard]] Vector regress_response_on_fixed() const;
  /// The inverse Gram matrix of the whitened fixed columns.
  [[nodiscard]] Eigen::MatrixXd invert_fixed_gram() const;
  /// Given the candidates' entries of a full coefficient vector, sets the fixed columns' entries.
  void solve_fixed_coefficients(Vector& coefficients) const;

  /// Multiply-adds so far.
  double work = 0;

 private:
  [[nodiscard]] Vector residualize(Index j) const;
  void compute_class_products();
  [[nodiscard]] Vector compute_squared_norms() const;
  /// R⁻¹v, for the R factor of the fixed columns.
  [[nodiscard]] Vector back_substitute(Vector v) const;
  [[nodiscard]] Index max_cached_rows() const { return std::max<Index>(4'000'000 / size(), 16); }
  void cache_row(Index j, Vector row);

  const Matrix& design_;
  Indices fixed_;
  Indices candidates_;
  std::shared_ptr<const Whitening> whitening_;
  OrthogonalBasis fixed_basis_;
  /// The columns of its R factor.
  std::vector<Vector> fixed_factor_;
  /// For each basis vector, its inner product with each candidate.
  std::vector<Vector> fixed_products_;
  Vector response_coordinates_;
  /// Whether V'V can be computed from the design's Gram matrix without cancellation.
  bool can_downdate_gram_;
  /// For a stacked design: entry k(k + 1)/2 + l has the whitened products of the contrasts k ≥ l of
  /// each source column. It is empty if the whitening mixes rows.
  std::vector<Vector> class_products_;
  Vector inverse_norms_;
  Vector response_;
  Vector response_products_;
  double null_rss_;
  std::vector<Row> rows_;
  std::deque<Index> cached_rows_;
  std::map<std::pair<Index, Index>, double> entries_;
};

}  // namespace riata
