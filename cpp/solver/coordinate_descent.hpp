// Minimizes a quadratic model of a loss with a diagonal Hessian, plus a penalty on single
// coefficients, by cyclic coordinate descent with Anderson acceleration. A sweep costs two
// operations per stored value, and changes any number of signs.
//
// It works on the step d and on e = W Z d, in single precision: the caller's gradient is exact, so
// its next step corrects the rounding error. The intercept is eliminated by centering the columns
// under W, implicitly.
//
// A sparse sweep is bound by its indexed loads and stores, and those of a SIMD vector cost little
// more than those of a scalar. So with a Width of 4, it solves one model in each lane.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <type_traits>
#include <vector>

#include "data/matrix.hpp"
#include "numeric/simd.hpp"
#include "penalty/penalty_groups.hpp"
#include "solver/anderson_acceleration.hpp"

namespace riata {

/// Whether the sparse columns among `terms` store more values than the dense ones.
bool is_mostly_sparse(const Matrix& design, const Indices& terms);

template <int Width>
class CoordinateDescent {
 public:
  using Lanes = Eigen::Array<double, Width, 1>;

  /// The caller sets the point at which the model is expanded.
  struct Term {
    Lanes value = Lanes::Zero();
    Lanes negative_gradient = Lanes::Zero();
    SparseColumn column;
    /// Its KKT residual may be this multiple of a lane's tolerance.
    double tolerance_scale = 1;
  };

  /// `penalty` has groups of one coefficient, any intercept first. It must outlive this object.
  CoordinateDescent(const Matrix& design, const PenaltyGroups& penalty);

  /// One for each term of the penalty.
  [[nodiscard]] std::vector<Term>& terms() { return terms_; }
  [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }
  /// The diagonal of each lane's Hessian in η.
  void set_row_weights(std::vector<Lanes> weights);
  /// Moves the intercept and the `selected` terms to the model's minimum. It stops when no update
  /// in a sweep changes a gradient by more than its tolerance, or at a limit on the number of
  /// sweeps, and returns that number.
  int minimize(const Indices& selected, const Lanes& lambda, const Lanes& tolerance);

 private:
  using Floats = std::conditional_t<Width == 1, float, simd::Floats>;

  /// For a column z = x + offset, and Σ W = 1.
  struct Column {
    /// x'W1 and x'Wx
    Lanes mean;
    Lanes square;
    /// Of its first packed entry.
    Index position = 0;
    /// The first entries, a multiple of 4, all have the first one's value.
    Index run_length = 0;
    /// The value of `weights_version_` at which the moments were computed.
    Index version = -1;
  };
  /// The objective is divided by ΣW, and the gradient by the tolerance.
  struct Coordinate {
    /// The W-weighted mean of x.
    Floats center;
    Floats inverse_curvature;
    /// The KKT residual at d = 0 if the coefficient is positive, and if it is negative.
    Floats positive_residual;
    Floats negative_residual;
    /// The d at which the coefficient is 0.
    Floats kink;
    /// The positions of its column's entries.
    std::uint32_t begin;
    std::uint32_t run_end;
    std::uint32_t end;
    /// Converts a change in d to the norm of its change in Zd.
    float norm;
  };
  /// What a plain lasso does not need.
  struct Constraint {
    Floats ridge;
    /// The d at which the coefficient is at its limits.
    Floats lower;
    Floats upper;
    /// 1 / tolerance_scale
    float inverse_tolerance;
  };

  Column pack_entries(const SparseColumn& source);
  const Column& prepare_column(Index i);
  void pack(const Indices& selected, const Lanes& lambda, const Lanes& tolerance);
  /// Returns the largest change, as a multiple of its tolerance.
  template <bool IsWeighted, class Row>
  float run_sweep(const Row* rows, bool skips_zeros);
  void unpack(const Lanes& unit);

  const PenaltyGroups& penalty_;
  bool has_intercept_;
  Index row_count_;
  /// A dense column is treated as a sparse one with every row.
  std::vector<std::int32_t> all_rows_;
  std::deque<Vector> dense_columns_;
  std::vector<Term> terms_;
  /// For each term, its index in `columns_`, or −1 before its first use.
  Indices slots_;
  std::vector<Column> columns_;
  /// Each term's rank by its number of entries, which makes the inner loops' lengths predictable.
  Indices ranks_;
  /// The entries of x, in the order of first use. Only the narrow rows exist if they suffice.
  std::unique_ptr<float[]> values_;
  std::unique_ptr<std::uint16_t[]> narrow_rows_;
  std::unique_ptr<std::uint32_t[]> wide_rows_;
  Index packed_count_ = 0;

  /// Divided by their sum.
  std::vector<Lanes> weights_;
  Lanes total_weight_;
  /// Empty if they are all equal.
  std::vector<Floats> float_weights_;
  Index weights_version_ = 0;

  /// The selected terms, by rank.
  Indices order_;
  std::vector<Coordinate> coordinates_;
  /// Empty unless some selected term needs one.
  std::vector<Constraint> constraints_;
  /// Without constraints, the largest 1 / tolerance_scale; otherwise 1.
  float error_scale_ = 1;
  /// By lanes: e and the W-weighted mean of Zd, both before centering, and then d.
  AndersonAcceleration::Floats state_;
  AndersonAcceleration::Floats changes_;
  AndersonAcceleration acceleration_{Width > 1};
  /// The most sweeps that a call has taken.
  int max_sweep_count_ = 0;
};

}  // namespace riata
