#pragma once

#include <memory>
#include <vector>

#include "bayes/projection.hpp"

namespace riata {

/// The QR factorization of some whitened columns, and the residual of a WorkingModel on them.
/// Cost: O(nk²).
class LinearFit {
 public:
  /// `columns` are indices into `design`. Those that add no rank are skipped. The `omitted_rows`
  /// of the whitened problem are set to 0.
  LinearFit(const Matrix& design, const Indices& columns, const WorkingModel& model,
            const Indices& omitted_rows = {});

  [[nodiscard]] Index rank() const { return basis_.size(); }
  [[nodiscard]] const Whitening& whitening() const { return *whitening_; }
  /// WorkingModel::compute_scores; empty if that is not set.
  [[nodiscard]] Vector compute_exact_scores(const Vector& u) const {
    return compute_scores_ ? compute_scores_(u) : Vector();
  }
  /// Q
  [[nodiscard]] const OrthogonalBasis& basis() const { return basis_; }
  /// The design's column for each vector of the basis.
  [[nodiscard]] const Indices& terms() const { return terms_; }
  /// Q'y
  [[nodiscard]] const Vector& coordinates() const { return coordinates_; }
  [[nodiscard]] const Vector& residual() const { return residual_; }

  /// The t for which t'Q'y is the coefficient of terms()[i]: row i of R⁻¹.
  [[nodiscard]] Vector compute_dual_direction(Index i) const;
  /// An orthonormal basis of the dual directions of those `columns` that are among the terms.
  [[nodiscard]] OrthogonalBasis compute_dual_basis(const Indices& columns) const;
  /// Qt
  [[nodiscard]] Vector expand(const Vector& t) const;

 private:
  std::shared_ptr<const Whitening> whitening_;
  std::function<Vector(const Vector&)> compute_scores_;
  OrthogonalBasis basis_;
  /// The columns of R.
  std::vector<Vector> factor_;
  Indices terms_;
  Vector coordinates_;
  Vector residual_;
};

}  // namespace riata
