#include "data/raw_design.hpp"

#include <algorithm>

#include "core/on_demand.hpp"
#include "data/block_matrix.hpp"
#include "data/dense_matrix.hpp"

namespace riata {
namespace {

/// If its entries have at most this weight, a column's mean is at most 3 standard deviations.
constexpr double kMaxStoredWeight = 0.9;

bool should_store_densely(const SparseColumn& column, const Vector& weights) {
  double stored_weight = 0;
  column.visit([&](Index row, double /*value*/) { stored_weight += weights[row]; });
  return 2 * column.count > weights.size() || stored_weight > kMaxStoredWeight;
}

/// Calls `make`, whose errors count the columns within `terms`.
template <class Make>
std::shared_ptr<const Matrix> make_block(const Indices& terms, Make make) {
  try {
    return make();
  } catch (const Error& error) {
    Diagnostic diagnostic = error.diagnostic();
    diagnostic.columns = gather(terms, diagnostic.columns);
    throw Error(diagnostic);
  }
}

/// Moves the sparse columns that should be dense into raw.dense.
void convert_dense_columns(RawDesign& raw, const Vector& weights) {
  const Index row_count = weights.size();
  std::vector<const RawSparseColumn*> converted(raw.dense.column_count() + raw.sparse.size());
  std::vector<RawSparseColumn> kept;
  Indices kept_terms;
  for (Index i = 0; const RawSparseColumn& column : raw.sparse) {
    const Index term = raw.sparse_terms[i++];
    if (should_store_densely(column.get_view(), weights)) {
      converted[term] = &column;
    } else {
      kept.push_back(column);
      kept_terms.push_back(term);
    }
  }
  if (kept.size() == raw.sparse.size()) return;
  const Indices dense_terms =
      sorted_difference(make_index_range(std::ssize(converted)), kept_terms);
  RawMatrix dense(row_count, std::ssize(dense_terms));
  for (Index j = 0, source = 0; const Index term : dense_terms) {
    dense.column(j++) = converted[term] != nullptr ? converted[term]->get_view().to_dense(row_count)
                                                   : Vector(raw.dense.column(source++));
  }
  raw.dense = std::move(dense);
  raw.sparse = std::move(kept);
  raw.sparse_terms = std::move(kept_terms);
}

}  // namespace

void RawDesign::add_sparse_columns(CompressedColumns columns, Index first_term) {
  const auto source = std::make_shared<const CompressedColumns>(std::move(columns));
  for (Index j = 0; j < source->column_count(); ++j) {
    sparse.push_back({source, j});
    sparse_terms.push_back(first_term + j);
  }
}

std::shared_ptr<const Matrix> make_matrix(RawDesign raw, const Vector& weights,
                                          bool has_intercept) {
  const auto make_dense = [&] {
    return make_dense_matrix(std::move(raw.dense), weights, has_intercept);
  };
  if (raw.sparse.empty()) return make_dense();
  require_full_module();
  convert_dense_columns(raw, weights);
  if (raw.sparse.empty()) return make_dense();
  const Indices dense_terms = sorted_difference(
      make_index_range(raw.dense.column_count() + std::ssize(raw.sparse)), raw.sparse_terms);
  auto sparse = make_block(raw.sparse_terms, [&] {
    return make_sparse_matrix(std::move(raw.sparse), weights, has_intercept);
  });
  if (dense_terms.empty()) return sparse;
  return make_block_matrix(make_block(dense_terms, make_dense), std::move(sparse),
                           std::move(raw.sparse_terms));
}

}  // namespace riata
