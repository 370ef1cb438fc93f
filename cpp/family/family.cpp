// The registry of families.
#include "family/family.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/checks.hpp"
#include "core/on_demand.hpp"

namespace riata {

// NOLINTBEGIN(readability-redundant-declaration): a unity build may have the definition first
extern const FamilyDefinition kGaussianFamily, kBinomialFamily, kPoissonFamily,
    kNegativeBinomialFamily, kGammaFamily, kCoxFamily, kMultinomialFamily;
// NOLINTEND(readability-redundant-declaration)

namespace {

/// The entries that are `on_demand` come last.
constexpr std::array kFamilies{
    &kGaussianFamily,
    &kBinomialFamily,
    &kPoissonFamily,
    on_demand(&kNegativeBinomialFamily),
    on_demand(&kGammaFamily),
    on_demand(&kCoxFamily),
    on_demand(&kMultinomialFamily),
};

}  // namespace

std::span<const FamilyDefinition* const> get_families() {
  return kFamilies;
}

const FamilyDefinition& find_family(const std::string& name) {
  for (const FamilyDefinition* family : kFamilies) {
    if (require_linked(family).name == name) return *family;
  }
  throw Error({"INVALID_OPTION", "There is no family named " + name + "."});
}

std::unique_ptr<Family> make_family(const std::string& name, Response response,
                                    const ObservationWeights& weights, bool has_intercept) {
  check_finite(response.y, "{y}");
  check_finite(response.offset, "{offset}");
  check_finite(response.exposure, "{exposure}");
  if (response.offset.size() == 0) response.offset.setZero(weights.row_count());
  return find_family(name).make(std::move(response), weights, has_intercept);
}

void check_measure(const std::string& name, const std::string& measure) {
  if (std::ranges::contains(find_family(name).measures, measure)) return;
  std::string names;
  for (const FamilyDefinition* family : kFamilies) {
    if (std::ranges::contains(require_linked(family).measures, measure))
      names += (names.empty() ? "" : " or ") + std::string(family->name);
  }
  throw Error({"INVALID_OPTION", "The measure " + measure + " requires the " + names +
                                     " family, but the family is " + name + ". Use deviance."});
}

}  // namespace riata
