#pragma once

#include <memory>
#include <span>

#include "core/types.hpp"
#include "data/matrix.hpp"
#include "family/family.hpp"

namespace riata {

/// Columns whose gradient exceeds a threshold, with that gradient.
struct KktViolations {
  Indices terms;
  Vector negative_gradient;
};

struct HessianWork {
  double product;
  double matrix;
};

/// The loss L(Zb) as a function of the coefficients, with a current point b. Its negative gradient
/// is g = −∂L/∂b, which is z_j'(y − μ)/n for a canonical link.
class Loss {
 public:
  Loss() = default;
  Loss(const Loss&) = delete;
  Loss& operator=(const Loss&) = delete;
  virtual ~Loss() = default;

  /// Whether the Hessian is constant.
  [[nodiscard]] virtual bool is_quadratic() const = 0;
  /// Sets b[terms] to `values`, and the other coefficients to 0. Returns g[terms].
  virtual Vector set_coefficients(const Indices& terms, const Vector& values) = 0;
  /// max |Δη_i| of the last set_coefficients, which bounds the relative change in the Hessian. It
  /// is 0 for a quadratic loss.
  [[nodiscard]] virtual double compute_max_predictor_change() const { return 0; }
  [[nodiscard]] virtual double compute_mean_deviance() const = 0;
  /// η = Zb
  [[nodiscard]] virtual Vector compute_predictor() const = 0;
  /// g[terms]
  [[nodiscard]] virtual Vector compute_negative_gradient(const Indices& terms) const = 0;
  /// The columns j with |g_j| > lambda · thresholds[j].
  virtual KktViolations find_kkt_violations(double lambda, const Vector& thresholds) = 0;

  /// Evaluates the Hessian H at the current point. The functions below use it until the next call.
  virtual void update_hessian() = 0;
  /// The same Hessian, in η.
  [[nodiscard]] virtual const PredictorHessian& predictor_hessian() const = 0;
  [[nodiscard]] virtual Vector compute_hessian_diagonal(const Indices& terms) const = 0;
  /// Adds the last out.size() rows of the lower triangle of H[terms, terms] to `out`.
  virtual void add_hessian(const Indices& terms, Precision precision,
                           std::span<double* const> out) const = 0;
  /// H[row_terms, terms] · direction
  [[nodiscard]] virtual Vector multiply_hessian(const Indices& row_terms, const Indices& terms,
                                                const Vector& direction) const = 0;
  /// The multiply-adds of multiply_hessian and of add_hessian on `terms`.
  [[nodiscard]] virtual HessianWork estimate_hessian_work(const Indices& terms) const = 0;
};

/// For any family. With k active terms, a gradient costs O(nk).
std::unique_ptr<Loss> make_residual_loss(const Matrix& design, const Family& family);
/// For a separable quadratic loss. After O(np²) for Z'WZ, a gradient costs O(pk).
std::unique_ptr<Loss> make_gram_loss(const Matrix& design, const Family& family);

/// The faster of the two for this problem, unless Z'WZ would take too much memory.
inline std::unique_ptr<Loss> make_loss(const Matrix& design, const Family& family) {
  constexpr Index kSmallGramSize = 600;
  const Index min_rows_per_column = design.column_count() > kSmallGramSize ? 2 : 1;
  const double column_count = to_double(design.column_count());
  const double values_per_column = design.compute_stored_fraction() * to_double(design.row_count());
  // Z'WZ is no larger than twice the stored values, or else small.
  const bool uses_gram = family.traits().has_quadratic_loss && family.as_separable() != nullptr &&
                         design.row_count() > min_rows_per_column * design.column_count() &&
                         column_count <= std::max(2 * values_per_column, to_double(kSmallGramSize));
  return uses_gram ? make_gram_loss(design, family) : make_residual_loss(design, family);
}

}  // namespace riata
