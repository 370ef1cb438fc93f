#include "data/block_matrix.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace riata {
namespace {

class BlockMatrix final : public Matrix {
 public:
  BlockMatrix(std::shared_ptr<const Matrix> dense, std::shared_ptr<const Matrix> sparse,
              Indices sparse_terms)
      : Matrix(dense->standardization_weights(), dense->column_count() + sparse->column_count(),
               dense->has_intercept()),
        blocks_{std::move(dense), std::move(sparse)},
        sparse_terms_(std::move(sparse_terms)) {
    std::array<Index, 2> counts{};
    for (Index j = 0; j < column_count(); ++j) {
      const bool is_sparse =
          counts[kSparse] < std::ssize(sparse_terms_) && sparse_terms_[counts[kSparse]] == j;
      const std::size_t block = is_sparse ? kSparse : kDense;
      const Index column = counts[block]++;
      locations_.push_back({block, column});
      set_moments(j, {get_block(j).means()[column], get_block(j).standard_deviations()[column]});
      set_norm(j, get_block(j).norms()[column]);
    }
    locations_.push_back({kSparse, counts[kSparse]});
    set_norm(intercept_index(), blocks_[kSparse]->norms()[counts[kSparse]]);
  }

  [[nodiscard]] const SparseColumn* get_sparse_column(Index j) const override {
    return get_block(j).get_sparse_column(locations_[j].column);
  }
  [[nodiscard]] Index count_stored_values(Index j) const override {
    return get_block(j).count_stored_values(locations_[j].column);
  }
  [[nodiscard]] Index count_nonzeros(Index j) const override {
    return get_block(j).count_nonzeros(locations_[j].column);
  }

  [[nodiscard]] Vector multiply(const Indices& terms, const Vector& b) const override {
    const auto [dense, sparse] = split(terms);
    Vector product = blocks_[kSparse]->multiply(sparse.terms, gather(b, sparse.positions));
    if (!dense.terms.empty())
      product += blocks_[kDense]->multiply(dense.terms, gather(b, dense.positions));
    return product;
  }

  [[nodiscard]] Vector multiply_transpose(const Indices& terms, const Vector& v) const override {
    return map_columns(terms, &Matrix::multiply_transpose, v);
  }

  [[nodiscard]] Vector copy_column(Index j) const override {
    return get_block(j).copy_column(locations_[j].column);
  }
  [[nodiscard]] Vector copy_column(Index j, std::span<const Index> rows) const override {
    return get_block(j).copy_column(locations_[j].column, rows);
  }

  [[nodiscard]] Moments compute_column_moments(Index j, const Vector& weights) const override {
    return get_block(j).compute_column_moments(locations_[j].column, weights);
  }

  [[nodiscard]] Vector compute_gram_diagonal(const Indices& terms,
                                             const Vector& weights) const override {
    return map_columns(terms, &Matrix::compute_gram_diagonal, weights);
  }

  // The dense part is always exact, since the sparse part would magnify an int16 error in it.
  void add_gram_rows(const Indices& terms, const Vector& weights, Precision /*precision*/,
                     std::span<double* const> out) const override {
    const Index first = std::ssize(terms) - std::ssize(out);
    const std::array<Part, 2> parts = split(terms);
    for (const std::size_t block : {kDense, kSparse})
      add_diagonal_block(*blocks_[block], parts[block], weights, first, out);

    const auto& [dense, sparse] = parts;
    const Part new_sparse = sparse.select_from(first);
    for (Index i = 0; i < std::ssize(dense.terms); ++i) {
      const Index a = dense.positions[i];
      const Part& partners = a < first ? new_sparse : sparse;
      if (partners.terms.empty()) continue;
      Vector weighted = blocks_[kDense]->copy_column(dense.terms[i]);
      weighted.array() *= weights.array();
      const Vector products = blocks_[kSparse]->multiply_transpose(partners.terms, weighted);
      for (Index j = 0; const Index b : partners.positions)
        out[std::max(a, b) - first][std::min(a, b)] += products[j++];
    }
  }

  [[nodiscard]] std::shared_ptr<const Matrix> restandardize(const Vector& weights) const override {
    return make_block_matrix(blocks_[kDense]->restandardize(weights),
                             blocks_[kSparse]->restandardize(weights), sparse_terms_);
  }

  [[nodiscard]] std::shared_ptr<const Matrix> append_columns(RawMatrix columns) const override {
    return make_block_matrix(blocks_[kDense]->append_columns(std::move(columns)), blocks_[kSparse],
                             sparse_terms_);
  }

 private:
  static constexpr std::size_t kDense = 0;
  static constexpr std::size_t kSparse = 1;

  struct Location {
    std::size_t block;
    Index column;
  };
  /// The elements of a list of terms that are in one block.
  struct Part {
    [[nodiscard]] Part select_from(Index min_position) const {
      const auto count = std::ranges::lower_bound(positions, min_position) - positions.begin();
      return {{terms.begin() + count, terms.end()}, {positions.begin() + count, positions.end()}};
    }

    /// The block's own indices.
    Indices terms;
    /// In the list, in increasing order.
    Indices positions;
  };

  [[nodiscard]] const Matrix& get_block(Index j) const { return *blocks_[locations_[j].block]; }

  [[nodiscard]] std::array<Part, 2> split(const Indices& terms) const {
    std::array<Part, 2> parts;
    parts[kSparse].terms.reserve(terms.size());
    parts[kSparse].positions.reserve(terms.size());
    for (Index i = 0; const Index j : terms) {
      Part& part = parts[locations_[j].block];
      part.terms.push_back(locations_[j].column);
      part.positions.push_back(i++);
    }
    return parts;
  }

  /// Applies a function that returns one value for each term to both blocks.
  [[nodiscard]] Vector map_columns(const Indices& terms,
                                   Vector (Matrix::*function)(const Indices&, const Vector&) const,
                                   const Vector& v) const {
    Vector out(std::ssize(terms));
    for (std::size_t block = 0; const Part& part : split(terms))
      scatter(((*blocks_[block++]).*function)(part.terms, v), part.positions, out);
    return out;
  }

  /// Each row of `out` serves as the block's own shorter row: its entries are first gathered at the
  /// start, and afterwards swapped back to their positions.
  static void add_diagonal_block(const Matrix& block, const Part& part, const Vector& weights,
                                 Index first, std::span<double* const> out) {
    std::vector<double*> rows;
    for (const Index position : part.positions) {
      if (position >= first) rows.push_back(out[position - first]);
    }
    if (rows.empty()) return;
    const Index old_count = std::ssize(part.terms) - std::ssize(rows);
    for (Index a = 0; a < std::ssize(rows); ++a) {
      for (Index b = 0; b <= old_count + a; ++b) std::swap(rows[a][b], rows[a][part.positions[b]]);
    }
    block.add_gram_rows(part.terms, weights, Precision::kFloat64, rows);
    for (Index a = 0; a < std::ssize(rows); ++a) {
      for (Index b = old_count + a; b >= 0; --b) std::swap(rows[a][b], rows[a][part.positions[b]]);
    }
  }

  std::array<std::shared_ptr<const Matrix>, 2> blocks_;
  Indices sparse_terms_;
  /// By column. The sparse block supplies the intercept's column, which costs nothing there.
  std::vector<Location> locations_;
};

}  // namespace

std::shared_ptr<const Matrix> make_block_matrix(std::shared_ptr<const Matrix> dense,
                                                std::shared_ptr<const Matrix> sparse,
                                                Indices sparse_terms) {
  return std::make_shared<const BlockMatrix>(std::move(dense), std::move(sparse),
                                             std::move(sparse_terms));
}

}  // namespace riata
