#pragma once

#include <functional>

#include "numeric/cholesky.hpp"
#include "solver/face.hpp"
#include "solver/loss.hpp"

namespace riata {

/// The largest ratio of a residual to its tolerance.
double compute_scaled_error(const Vector& residuals, const Vector& tolerances);

/// The objective's Hessian on a face, A = H + λ ∂²P/∂b², for the loss's current Hessian H.
struct FaceSystem {
  const Face& face;
  /// The diagonal of H. It may be that of a nearby point.
  const Vector& loss_diagonal;
};

/// Newton steps on a Face, by preconditioned conjugate gradients, which need only products with H.
///
/// The preconditioner is block-diagonal at first. Once the iterations have cost as much as a
/// Cholesky factorization of A, and if that fits the memory budget, it is that factor. A stale
/// factor serves the coefficients that it covers, until the same rule replaces it.
class FaceNewton {
 public:
  FaceNewton(const Loss& loss, Index coefficient_count)
      : loss_(loss), factor_positions_(coefficient_count, -1) {}

  /// Call at each new λ. It discards a factor that costs more to apply than the products it saves.
  void begin_solve();
  /// Minimizes the quadratic model at `values`, whose negative gradient is `residuals`, over the
  /// face. A coefficient that reaches the boundary stays there. It stops once the residuals of the
  /// others are within `tolerances`.
  Vector minimize_model(const FaceSystem& system, Vector values, Vector residuals,
                        const Vector& tolerances);
  /// A⁻¹v on the free coefficients, with residuals of at most relative_tolerance · max |v|.
  Vector solve(const FaceSystem& system, const Vector& v, double relative_tolerance);
  /// tr(H A⁻¹) on the free coefficients: the divergence of the fit, for a gaussian response.
  double compute_degrees_of_freedom(const FaceSystem& system);

 private:
  struct Direction {
    Vector values;
    /// A times `values`.
    Vector product;
  };
  /// Receives the iterate, its number, and its largest residual relative to the first one's.
  using StopTest = std::function<bool(const Vector& direction, Index iteration, double reduction)>;

  [[nodiscard]] Vector multiply(const FaceSystem& system, const Vector& v) const;
  Direction run_conjugate_gradients(const FaceSystem& system, const Vector& v, const Vector& mask,
                                    const Vector& tolerances, const StopTest& should_stop);
  [[nodiscard]] Vector precondition(const FaceSystem& system, const Vector& v,
                                    const Vector& mask) const;
  /// Counts one more iteration, and returns whether that caused a factorization.
  bool factorize_if_due(const FaceSystem& system, const Vector& mask, HessianWork work);
  void factorize(const FaceSystem& system, const Vector& mask, Precision precision);
  void discard_factor();

  const Loss& loss_;
  Cholesky factor_{0};
  Indices factor_terms_;
  /// For each coefficient, its row of the factor, or −1.
  Indices factor_positions_;
  bool allows_int16_ = true;
  /// Whether a solve with a factor of the last face costs far more than a product with H.
  bool is_factor_expensive_ = false;
  /// The multiply-adds of the iterations that an exact factor would have saved.
  double extra_work_ = 0;
};

}  // namespace riata
