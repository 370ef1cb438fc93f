#include "data/stacked_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numeric/kernels.hpp"

namespace riata {
namespace {

double get_contrast_scale(Index k) {
  return 1 / std::sqrt(to_double((k + 1) * (k + 2)));
}

/// For each contrast, the source columns of its terms and their positions in the list.
struct TermsByContrast {
  TermsByContrast(const Indices& terms, Index predictor_count)
      : columns(predictor_count), positions(predictor_count) {
    for (Index k = 0; k < predictor_count; ++k) {
      columns[k].reserve(terms.size() / predictor_count);
      positions[k].reserve(terms.size() / predictor_count);
    }
    for (Index i = 0; const Index term : terms) {
      const Index column = term / predictor_count;
      const Index k = term - column * predictor_count;
      columns[k].push_back(column);
      positions[k].push_back(i++);
    }
  }

  std::vector<Indices> columns;
  std::vector<Indices> positions;
};

class StackedMatrix final : public Matrix {
 public:
  StackedMatrix(std::shared_ptr<const Matrix> source, Index class_count)
      : Matrix(*source, class_count - 1, class_count),
        source_(std::move(source)),
        class_count_(class_count) {}

  [[nodiscard]] const Matrix& source() const override { return *source_; }

  [[nodiscard]] Vector stack_column(Vector values, Index predictor) const override {
    Vector stacked(row_count());
    for (Index c = 0; c < class_count_; ++c)
      get_class_rows(stacked, c) = get_class_contrasts(c, class_count_)[predictor] * values;
    return stacked;
  }

  [[nodiscard]] Index count_stored_values(Index j) const override {
    return source_->count_stored_values(j / predictor_count());
  }

  [[nodiscard]] Index count_nonzeros(Index j) const override {
    return class_count_ * source_->count_nonzeros(j / predictor_count());
  }

  [[nodiscard]] Vector multiply(const Indices& terms, const Vector& b) const override {
    const Indices columns = list_source_columns(terms);
    std::vector<Vector> factors(predictor_count(), Vector::Zero(std::ssize(columns)));
    visit_terms(terms, columns,
                [&](Index i, Index position, Index k) { factors[k][position] += b[i]; });
    return expand_contrasts(source_->multiply_each(columns, std::move(factors)));
  }

  [[nodiscard]] Vector multiply_transpose(const Indices& terms, const Vector& v) const override {
    if (terms.empty()) return {};
    const Indices columns = list_source_columns(terms);
    const std::vector<Vector> products =
        source_->multiply_transpose_each(columns, compute_contrasts(v, class_count_));
    Vector out(std::ssize(terms));
    visit_terms(terms, columns,
                [&](Index i, Index position, Index k) { out[i] = products[k][position]; });
    return out;
  }

  [[nodiscard]] std::optional<Vector> bound_multiply_transpose(const Indices& terms,
                                                               const Vector& v) const override {
    const std::vector<Vector> contrasts = compute_contrasts(v, class_count_);
    if (!source_->bound_multiply_transpose({}, contrasts[0])) return std::nullopt;
    return map_by_contrast(*this, terms, [&](Index k, const Indices& columns) {
      return source_->bound_multiply_transpose(columns, contrasts[k]).value();
    });
  }

  [[nodiscard]] Vector copy_column(Index j) const override {
    return stack_column(source_->copy_column(j / predictor_count()), j % predictor_count());
  }

  [[nodiscard]] Vector copy_column(Index j, std::span<const Index> rows) const override {
    return gather(copy_column(j), Indices(rows.begin(), rows.end()));
  }

  [[nodiscard]] Moments compute_column_moments(Index j, const Vector& weights) const override {
    return compute_moments(copy_column(j).data(), weights);
  }

  [[nodiscard]] Vector compute_gram_diagonal(const Indices& terms,
                                             const Vector& weights) const override {
    return map_by_contrast(*this, terms, [&](Index k, const Indices& columns) {
      Vector sum = Vector::Zero(source_->row_count());
      for (Index c = 0; c <= k + 1; ++c)
        sum += std::pow(get_class_contrasts(c, class_count_)[k], 2) * get_class_rows(weights, c);
      return source_->compute_gram_diagonal(columns, sum);
    });
  }

  void add_gram_rows(const Indices& terms, const Vector& weights, Precision precision,
                     std::span<double* const> out) const override {
    const auto get_component = [&](Index c) {
      return GramComponent{get_class_contrasts(c, class_count_), get_class_rows(weights, c)};
    };
    add_gram_components(*this, terms, class_count_, get_component, precision, out);
  }

  [[nodiscard]] std::shared_ptr<const Matrix> restandardize(const Vector& weights) const override {
    return make_stacked_matrix(source_->restandardize(get_class_rows(weights, 0)), class_count_);
  }

  [[nodiscard]] std::shared_ptr<const Matrix> append_columns(RawMatrix columns) const override {
    return make_stacked_matrix(source_->append_columns(std::move(columns)), class_count_);
  }

 private:
  /// One for each run of terms that have the same source column.
  [[nodiscard]] Indices list_source_columns(const Indices& terms) const {
    const Index m = predictor_count();
    Indices columns;
    columns.reserve(terms.size() / m + 1);
    for (Index first = -m; const Index term : terms) {
      if (term >= first && term < first + m) continue;
      columns.push_back(term / m);
      first = columns.back() * m;
    }
    return columns;
  }

  /// Calls action(i, position in `columns`, contrast) for each term i.
  template <class Action>
  void visit_terms(const Indices& terms, const Indices& columns, Action action) const {
    const Index m = predictor_count();
    for (Index i = 0, position = 0; i < std::ssize(terms); ++i) {
      const Index k = terms[i] - columns[position] * m;
      if (k < 0 || k >= m) ++position;
      action(i, position, terms[i] - columns[position] * m);
    }
  }

  template <class Stacked>
  [[nodiscard]] Eigen::VectorBlock<Stacked> get_class_rows(Stacked& stacked, Index c) const {
    return stacked.segment(c * source_->row_count(), source_->row_count());
  }

  std::shared_ptr<const Matrix> source_;
  Index class_count_;
};

}  // namespace

std::shared_ptr<const Matrix> make_stacked_matrix(std::shared_ptr<const Matrix> source,
                                                  Index class_count) {
  return std::make_shared<const StackedMatrix>(std::move(source), class_count);
}

Vector get_class_contrasts(Index class_index, Index class_count) {
  Vector row = Vector::Zero(class_count - 1);
  for (Index k = std::max<Index>(class_index - 1, 0); k < row.size(); ++k)
    row[k] = (class_index > k ? to_double(k + 1) : -1) * get_contrast_scale(k);
  return row;
}

// Class 0 accumulates minus the sum of the later contrasts, which every earlier class shares.
Vector expand_contrasts(const std::vector<Vector>& contrasts) {
  const Index n = contrasts[0].size();
  Vector stacked(n * (std::ssize(contrasts) + 1));
  stacked.head(n).setZero();
  for (Index k = std::ssize(contrasts) - 1; k >= 0; --k) {
    const double scale = get_contrast_scale(k);
    stacked.segment((k + 1) * n, n) = stacked.head(n) + to_double(k + 1) * scale * contrasts[k];
    stacked.head(n) -= scale * contrasts[k];
  }
  return stacked;
}

std::vector<Vector> compute_contrasts(const Vector& stacked, Index class_count) {
  const Index n = stacked.size() / class_count;
  std::vector<Vector> contrasts(class_count - 1);
  Vector sum = stacked.head(n);
  for (Index k = 0; k < class_count - 1; ++k) {
    const auto next = stacked.segment((k + 1) * n, n);
    contrasts[k] = get_contrast_scale(k) * (to_double(k + 1) * next - sum);
    if (k + 2 < class_count) sum += next;
  }
  return contrasts;
}

Vector map_by_contrast(const Matrix& stacked, const Indices& terms,
                       const std::function<Vector(Index, const Indices&)>& action) {
  const TermsByContrast split(terms, stacked.predictor_count());
  Vector result(std::ssize(terms));
  for (Index k = 0; k < stacked.predictor_count(); ++k) {
    if (!split.columns[k].empty()) scatter(action(k, split.columns[k]), split.positions[k], result);
  }
  return result;
}

// The source's Gram rows are packed in one vector. Each pair of contrasts has such a vector too.
void add_gram_components(const Matrix& stacked, const Indices& terms, Index count,
                         const std::function<GramComponent(Index)>& get_component,
                         Precision precision, std::span<double* const> out) {
  if (out.empty()) return;
  const auto count_triangle = [](Index order) { return order * (order + 1) / 2; };
  const auto get_packed_index = [&](Index a, Index b) {
    return count_triangle(std::max(a, b)) + std::min(a, b);
  };
  const Index m = stacked.predictor_count();
  Indices columns;
  Indices positions;
  Indices contrasts;
  Indices position_by_column(stacked.source().column_count() + 1, -1);
  for (const Index term : terms) {
    Index& position = position_by_column[term / m];
    if (position < 0) {
      position = std::ssize(columns);
      columns.push_back(term / m);
    }
    positions.push_back(position);
    contrasts.push_back(term % m);
  }
  const Index first_term = std::ssize(terms) - std::ssize(out);
  const Index first_row = *std::min_element(positions.begin() + first_term, positions.end());
  const Index offset = count_triangle(first_row);

  Vector gram(count_triangle(std::ssize(columns)) - offset);
  std::vector<double*> rows;
  for (Index row = first_row; row < std::ssize(columns); ++row)
    rows.push_back(&gram[count_triangle(row) - offset]);
  std::vector<Vector> blocks(count_triangle(m), Vector::Zero(gram.size()));
  for (Index i = 0; i < count; ++i) {
    const auto [direction, weights] = get_component(i);
    gram.setZero();
    stacked.source().add_gram_rows(columns, weights, precision, rows);
    for (Index k = 0; k < m; ++k) {
      for (Index l = 0; l <= k; ++l) {
        const double factor = direction[k] * direction[l];
        if (factor != 0) axpy(gram, factor, blocks[get_packed_index(k, l)]);
      }
    }
  }
  for (Index a = first_term; a < std::ssize(terms); ++a) {
    for (Index b = 0; b <= a; ++b) {
      out[a - first_term][b] += blocks[get_packed_index(contrasts[a], contrasts[b])]
                                      [get_packed_index(positions[a], positions[b]) - offset];
    }
  }
}

}  // namespace riata
