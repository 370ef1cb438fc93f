// The contract of Matrix: every operation equals its definition on explicitly standardized columns.
#include <gtest/gtest.h>

#include "data/dense_matrix.hpp"
#include "data/raw_design.hpp"
#include "numeric/kernels.hpp"
#include "support.hpp"

namespace riata {
namespace {

RawMatrix to_raw_matrix(const Eigen::MatrixXd& x) {
  return Dataset{x}.to_raw_matrix();
}

struct MatrixImplementation {
  const char* name;
  std::shared_ptr<const Matrix> (*make)(const Eigen::MatrixXd& x, const Vector& weights,
                                        bool has_intercept);
  /// Converts a random cell to one that the implementation can hold.
  double (*convert_cell)(double value, Index row, Index column) = nullptr;
};

CompressedColumns compress_columns(const Eigen::MatrixXd& x) {
  CompressedColumns columns;
  std::vector<double> values;
  for (Index j = 0; j < x.cols(); ++j) {
    for (Index row = x.rows() - 1; row >= 0; --row) {
      if (x(row, j) == 0) continue;
      columns.rows.push_back(static_cast<std::int32_t>(row));
      values.push_back(x(row, j));
    }
    columns.pointers.push_back(std::ssize(values));
  }
  columns.values = to_vector(values);
  return columns;
}

std::shared_ptr<const Matrix> make_compressed_matrix(const Eigen::MatrixXd& x,
                                                     const Vector& weights, bool has_intercept) {
  RawDesign raw(RawMatrix(x.rows(), 0));
  raw.add_sparse_columns(compress_columns(x), 0);
  return make_matrix(std::move(raw), weights, has_intercept);
}

/// Every three columns are the levels of one factor.
std::shared_ptr<const Matrix> make_indicator_matrix(const Eigen::MatrixXd& x, const Vector& weights,
                                                    bool has_intercept) {
  RawDesign raw(RawMatrix(x.rows(), 0));
  for (Index first = 0; first < x.cols(); first += 3) {
    const Index level_count = std::min<Index>(3, x.cols() - first);
    Indices codes(x.rows(), -1);
    for (Index row = 0; row < x.rows(); ++row) {
      for (Index level = 0; level < level_count; ++level)
        codes[row] = x(row, first + level) == 1 ? level : codes[row];
    }
    raw.add_sparse_columns(make_indicator_columns(codes, level_count), first);
  }
  return make_matrix(std::move(raw), weights, has_intercept);
}

/// Columns 3 to 6 are given dense, and the others compressed.
std::shared_ptr<const Matrix> make_mixed_matrix(const Eigen::MatrixXd& x, const Vector& weights,
                                                bool has_intercept) {
  RawDesign raw(to_raw_matrix(x.middleCols(3, 4)));
  raw.add_sparse_columns(compress_columns(x.leftCols(3)), 0);
  raw.add_sparse_columns(compress_columns(x.rightCols(x.cols() - 7)), 7);
  return make_matrix(std::move(raw), weights, has_intercept);
}

/// Even columns have equal values.
double make_sparse_cell(double value, Index row, Index column) {
  return (row + column) % 3 != 0 ? 0 : (column % 2 == 0 ? 2 : value);
}

const std::array kMatrixImplementations{
    MatrixImplementation{"dense",
                         [](const Eigen::MatrixXd& x, const Vector& weights, bool has_intercept) {
                           return make_dense_matrix(to_raw_matrix(x), weights, has_intercept);
                         }},
    MatrixImplementation{"appended",
                         [](const Eigen::MatrixXd& x, const Vector& weights, bool has_intercept) {
                           return make_dense_matrix(to_raw_matrix(x.leftCols(x.cols() - 2)),
                                                    weights, has_intercept)
                               ->append_columns(to_raw_matrix(x.rightCols(2)));
                         }},
    MatrixImplementation{"sparse", make_compressed_matrix, make_sparse_cell},
    MatrixImplementation{"indicator", make_indicator_matrix,
                         [](double /*value*/, Index row, Index column) {
                           return (row + column / 3) % 3 == column % 3 ? 1.0 : 0.0;
                         }},
    MatrixImplementation{"block", make_mixed_matrix,
                         [](double value, Index row, Index column) {
                           return column % 4 == 3 ? value : make_sparse_cell(value, row, column);
                         }},
    MatrixImplementation{"sparse_appended",
                         [](const Eigen::MatrixXd& x, const Vector& weights, bool has_intercept) {
                           return make_compressed_matrix(x.leftCols(x.cols() - 2), weights,
                                                         has_intercept)
                               ->append_columns(to_raw_matrix(x.middleCols(x.cols() - 2, 1)))
                               ->append_columns(to_raw_matrix(x.rightCols(1)));
                         },
                         make_sparse_cell},
};

constexpr Index kMatrixColumnCount = 13;

struct MatrixCase {
  Eigen::MatrixXd x;
  Vector weights;
  /// Z by its definition.
  Eigen::MatrixXd z;
  std::shared_ptr<const Matrix> matrix;
};

Vector make_normalized_weights(Index row_count, int seed) {
  const Vector weights = make_random_vector(row_count, seed).array().abs() + 0.1;
  return weights / weights.sum();
}

Eigen::MatrixXd standardize_explicitly(const Eigen::MatrixXd& x, const Vector& weights,
                                       bool has_intercept) {
  Eigen::MatrixXd z = Eigen::MatrixXd::Ones(x.rows(), x.cols() + 1);
  for (Index j = 0; j < x.cols(); ++j) {
    const Vector centered = x.col(j).array() - (has_intercept ? weights.dot(x.col(j)) : 0);
    z.col(j) = centered / std::sqrt(weights.dot(centered.cwiseAbs2()));
  }
  return z;
}

Vector compute_gram_column(const MatrixCase& test_case, const Indices& terms, Index column,
                           const Vector& weights) {
  Vector products(std::ssize(terms));
  for (Index i = 0; i < products.size(); ++i)
    products[i] = test_case.z.col(terms[i]).cwiseProduct(weights).dot(test_case.z.col(column));
  return products;
}

class MatrixContract : public testing::TestWithParam<MatrixImplementation> {
 protected:
  /// The row counts cover every SIMD remainder, and more than one block of rows.
  static void for_each_case(const std::function<void(const MatrixCase&)>& check_case) {
    for (const Index row_count : {4, 5, 6, 7, 8, 9, 10, 11, 17, 21, 2100}) {
      for (const bool has_intercept : {true, false}) {
        SCOPED_TRACE(testing::Message() << row_count << " rows, intercept " << has_intercept);
        MatrixCase test_case{make_random_matrix(row_count, kMatrixColumnCount, 1).array() * 3 + 2,
                             make_normalized_weights(row_count, 2)};
        for (Index j = 0; GetParam().convert_cell != nullptr && j < kMatrixColumnCount; ++j) {
          for (Index i = 0; i < row_count; ++i)
            test_case.x(i, j) = GetParam().convert_cell(test_case.x(i, j), i, j);
        }
        test_case.z = standardize_explicitly(test_case.x, test_case.weights, has_intercept);
        test_case.matrix = GetParam().make(test_case.x, test_case.weights, has_intercept);
        check_case(test_case);
      }
    }
  }

  const Indices terms{kMatrixColumnCount, 12, 0, 7, 11, 3, 4};
};

TEST_P(MatrixContract, StandardizesColumns) {
  for_each_case([](const MatrixCase& test_case) {
    const auto& [x, weights, z, matrix] = test_case;
    ASSERT_EQ(matrix->row_count(), x.rows());
    ASSERT_EQ(matrix->column_count(), x.cols());
    const Vector other_weights = make_normalized_weights(x.rows(), 3);
    const auto restandardized = matrix->restandardize(other_weights);
    const Eigen::MatrixXd other_z =
        standardize_explicitly(x, other_weights, matrix->has_intercept());
    const Indices rows{3, 0, 2};
    for (Index j = 0; j < z.cols(); ++j) {
      EXPECT_LT(compute_max_difference(matrix->copy_column(j), z.col(j)), 1e-12);
      EXPECT_LT(compute_max_difference(matrix->copy_column(j, rows), z.col(j)(rows)), 1e-12);
      EXPECT_LT(compute_max_difference(restandardized->copy_column(j), other_z.col(j)), 1e-12);
      EXPECT_NEAR(matrix->norms()[j], z.col(j).norm(), 1e-10);
      const auto [mean, deviation] = matrix->compute_column_moments(j, other_weights);
      EXPECT_NEAR(mean, other_weights.dot(z.col(j)), 1e-12);
      EXPECT_NEAR(mean * mean + deviation * deviation, other_weights.dot(z.col(j).cwiseAbs2()),
                  1e-12);
      if (j == matrix->intercept_index()) continue;
      EXPECT_LT(compute_max_difference(matrix->unstandardize_column(j), x.col(j)), 1e-12);
      EXPECT_NEAR(matrix->means()[j], weights.dot(x.col(j)), 1e-12);
      EXPECT_EQ(matrix->count_nonzeros(j), (x.col(j).array() != 0).count());
    }
  });
}

TEST_P(MatrixContract, Multiplies) {
  for_each_case([&](const MatrixCase& test_case) {
    const auto& [x, weights, z, matrix] = test_case;
    const Vector b = make_random_vector(std::ssize(terms), 4);
    const Vector raw = matrix->unstandardize_coefficients(terms, b);
    Vector expected = Vector::Zero(z.rows());
    Vector from_raw = Vector::Constant(z.rows(), raw[0]);
    for (Index i = 0; i < b.size(); ++i) expected += b[i] * z.col(terms[i]);
    for (Index i = 1; i < b.size(); ++i) from_raw += raw[i] * x.col(terms[i]);
    EXPECT_LT(compute_max_difference(matrix->multiply(terms, b), expected), 1e-12);
    EXPECT_LT(compute_max_difference(from_raw, expected), 1e-12);

    const Vector v = weights.cwiseProduct(expected);
    Vector transposed(b.size());
    for (Index i = 0; i < b.size(); ++i) transposed[i] = z.col(terms[i]).dot(v);
    EXPECT_LT(compute_max_difference(matrix->multiply_transpose(terms, v), transposed), 1e-12);
    if (const auto bounds = matrix->bound_multiply_transpose(terms, v)) {
      EXPECT_GE((*bounds - transposed.cwiseAbs()).minCoeff(), 0);
      EXPECT_LT(compute_max_difference(*bounds, transposed.cwiseAbs()), 0.01);
    }

    Vector product(z.rows());
    Vector written(z.rows());
    const auto write_rows = [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) written[i] = weights[i] * product[i];
    };
    const Vector fused = matrix->multiply_fused(terms, b, product, write_rows, written);
    EXPECT_LT(compute_max_difference(fused, transposed), 1e-12);
    EXPECT_LT(compute_max_difference(product, expected), 1e-12);
  });
}

TEST_P(MatrixContract, AddsGramRows) {
  for_each_case([&](const MatrixCase& test_case) {
    const Vector weights = make_normalized_weights(test_case.z.rows(), 5);
    const Index size = std::ssize(terms);
    const Vector diagonal = test_case.matrix->compute_gram_diagonal(terms, weights);
    for (const auto& [precision, count] :
         {std::pair{Precision::kFloat64, size}, std::pair{Precision::kFloat64, Index{3}},
          std::pair{Precision::kInt16, size}}) {
      Eigen::MatrixXd out = Eigen::MatrixXd::Ones(size, count);
      test_case.matrix->add_gram_rows(terms, weights, precision, get_column_pointers(out));
      for (Index i = size - count; i < size; ++i) {
        const Vector expected = compute_gram_column(test_case, terms, terms[i], weights);
        const Vector added = out.col(i - size + count).head(i + 1).array() - 1;
        EXPECT_LT(compute_max_difference(added, expected.head(i + 1)),
                  precision == Precision::kInt16 ? 1e-3 : 1e-12);
        EXPECT_NEAR(diagonal[i], expected[i], 1e-12);
      }
    }
  });
}

TEST_P(MatrixContract, ComputesTheGramMatrixOfAnyWeights) {
  for_each_case([&](const MatrixCase& test_case) {
    const Indices all_terms = make_index_range(kMatrixColumnCount + 1);
    Vector fold_weights = test_case.weights;
    fold_weights.head(fold_weights.size() / 3).setZero();
    fold_weights /= fold_weights.sum();
    for (const Vector& weights :
         {make_normalized_weights(test_case.z.rows(), 6), test_case.weights, fold_weights}) {
      const Matrix::Gram gram = test_case.matrix->compute_gram(weights);
      const auto columns = test_case.matrix->compute_gram_columns(terms, all_terms, weights);
      for (const Index j : all_terms) {
        const Vector expected = compute_gram_column(test_case, all_terms, j, weights);
        EXPECT_LT(compute_max_difference(gram->col(j), expected), 1e-12);
        EXPECT_LT(compute_max_difference(columns[j], expected(terms)), 1e-12);
      }
    }
  });
}

INSTANTIATE_TEST_SUITE_P(, MatrixContract, testing::ValuesIn(kMatrixImplementations),
                         [](const auto& parameter) { return parameter.param.name; });

}  // namespace
}  // namespace riata
