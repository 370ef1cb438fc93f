// The design of a model with K classes: C ⊗ Z, for any Matrix Z with n rows.
//
// C is the K × (K − 1) matrix of orthonormal Helmert contrasts: its column k is −1 for the classes
// up to k and k + 1 for the next, divided by √((k + 1)(k + 2)). Row c·n + i of the product is class
// c of row i, and column j(K − 1) + k is contrast k of column j. The class coefficients Cb of a
// column thus sum to 0 and have the norm of b, and no coefficient is redundant.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "data/matrix.hpp"

namespace riata {

/// The result shares the storage of `source`.
std::shared_ptr<const Matrix> make_stacked_matrix(std::shared_ptr<const Matrix> source,
                                                  Index class_count);

/// Row `class_index` of C.
Vector get_class_contrasts(Index class_index, Index class_count);
/// The stacked vector of K classes, from its K − 1 contrasts. Cost: O(nK).
Vector expand_contrasts(const std::vector<Vector>& contrasts);
/// The transpose of expand_contrasts.
std::vector<Vector> compute_contrasts(const Vector& stacked, Index class_count);

/// (dd') ⊗ Z'WZ, for the `direction` d among the contrasts and `weights` of the source's rows.
struct GramComponent {
  Vector direction;
  Vector weights;
};

/// Matrix::add_gram_rows for the sum of `count` components, each at the cost of one Gram matrix of
/// the source columns.
void add_gram_components(const Matrix& stacked, const Indices& terms, Index count,
                         const std::function<GramComponent(Index)>& get_component,
                         Precision precision, std::span<double* const> out);

/// For each contrast k, action(k, the source columns of its `terms`) gives those terms' entries.
Vector map_by_contrast(const Matrix& stacked, const Indices& terms,
                       const std::function<Vector(Index, const Indices&)>& action);

}  // namespace riata
