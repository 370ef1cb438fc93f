#pragma once

#include <vector>

#include "data/matrix.hpp"
#include "numeric/cholesky.hpp"

namespace riata {

/// Solves (Z'WZ + λR) x = g for diagonal W and R, when there are far more terms k than rows n.
///
/// For the terms with r_j > 0 it uses the Woodbury identity, with the kernel K = Z R⁻¹ Z':
///
///     (Z'WZ + λR)⁻¹ = (λR)⁻¹ − (λR)⁻¹ Z'W^½ (I + W^½ K W^½ / λ)⁻¹ W^½ Z (λR)⁻¹
///
/// The terms with r_j = 0, which must come first, are eliminated by a Schur complement.
/// Cost: O(n²) to add or remove a term, O(n³) to factorize, and O(nk + n²) to solve.
class WoodburySolver {
 public:
  explicit WoodburySolver(const Matrix& design);

  /// `l2_weights` has r_j for each of `terms`.
  void append(const Indices& terms, const Vector& l2_weights);
  void remove(Index position);
  /// Required after any change, before solve.
  void factorize(const Vector& weights, double lambda);

  [[nodiscard]] Vector solve(const Vector& g) const;
  /// The trace of the hat matrix W^½ Z (Z'WZ + λR)⁻¹ Z'W^½.
  [[nodiscard]] double compute_hat_trace() const;

 private:
  void add_to_kernel(const Indices& terms, const Vector& multipliers);

  const Matrix& design_;
  Indices unpenalized_terms_;
  Indices penalized_terms_;
  Vector inverse_l2_weights_;
  /// The upper triangle of K.
  Eigen::MatrixXd kernel_;
  Vector sqrt_weights_;
  double lambda_ = 0;
  /// L, with LL' = I + W^½ K W^½ / λ.
  Cholesky kernel_factor_{0};
  /// U = L⁻¹ W^½ Z for the unpenalized terms, and the factor of U'U.
  std::vector<Vector> unpenalized_columns_;
  Cholesky schur_factor_{0};
};

}  // namespace riata
