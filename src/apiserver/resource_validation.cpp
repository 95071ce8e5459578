#include "apiserver/resource_validation.h"

#include <algorithm>

#include "api/field_error.h"
#include "api/well_known.h"
#include "apiserver/selector_validation.h"
#include "apiserver/usage.h"
#include "base/lists.h"
#include "base/text.h"

namespace ksched::apiserver {
namespace {

using ValidateName = void (*)(Symbol name, const std::string& field, Faults& out);

// The API server knows these names too, though only a quota or a claim can use them.
bool isQuotaResource(Symbol name) {
  static const std::vector<std::string_view> kNames = split(
      "configmaps limits.cpu limits.ephemeral-storage limits.memory persistentvolumeclaims pods replicationcontrollers "
      "requests.cpu requests.ephemeral-storage requests.memory requests.storage resourcequotas secrets services "
      "services.loadbalancers services.nodeports storage",
      " ");
  return contains(kNames, name.text()) || name.text().starts_with("requests.hugepages-");
}

bool hasDomain(Symbol name) { return name.text().find('/') != std::string::npos; }

// Returns whether it could name a resource of any kind of object.
bool validateResourceName(Symbol name, const std::string& field, Faults& out) {
  const std::size_t before = out.size();
  validateKey(name, field, out);
  if (out.size() > before) return false;
  if (hasDomain(name) || api::isComputeResource(name) || api::isHugePages(name) || isQuotaResource(name)) return true;
  out.push_back(api::invalidValue(field, name.text(), "must be a standard resource type or fully qualified"));
  return false;
}

void validateContainerResourceName(Symbol name, const std::string& field, Faults& out) {
  const bool wellFormed = validateResourceName(name, field, out);
  if (!hasDomain(name)) {
    if (api::isComputeResource(name) || api::isHugePages(name)) return;
    out.push_back(api::invalidValue(field, name.text(), "must be a standard resource for containers"));
  } else if (api::isExtendedResource(name) ? !wellFormed : !api::isScalarResource(name)) {
    out.push_back(api::invalidValue(field, name.text(), "doesn't follow extended resource name standard"));
  }
}

void validatePodResourceName(Symbol name, const std::string& field, Faults& out) {
  if (!validateResourceName(name, field, out) || api::isPodLevelResource(name)) return;
  out.push_back(api::unsupportedValue(field, name.text(), {"cpu", "hugepages-", "memory"}));
}

bool isWholePages(Symbol resource, const api::Quantity& amount) {
  const std::optional<api::Quantity> page = api::Quantity::parse(resource.text().substr(resource.text().find('-') + 1));
  return page && page->value() > 0 && page->milliValue() % 1000 == 0 && amount.value() % page->value() == 0;
}

void validateAmounts(const api::ResourceList& amounts, const std::string& path, ValidateName validateName,
                     Faults& out) {
  for (const auto& [name, amount] : amounts) {
    const std::string field = concat(path, '[', name, ']');
    validateName(name, field, out);
    if (amount < api::Quantity())
      out.push_back(api::invalidValue(field, toString(amount), "must be greater than or equal to 0"));
    if (api::isExtendedResource(name) && amount.milliValue() % 1000 != 0) {
      out.push_back(api::invalidValue(field, toString(amount), "must be an integer"));
    }
    if (api::isHugePages(name) && !isWholePages(name, amount)) {
      out.push_back(api::invalidValue(field, toString(amount),
                                      concat(toString(amount), " is not positive integer multiple of ", name)));
    }
  }
}

void validateResources(const api::ResourceRequirements& resources, const std::string& path, ValidateName validateName,
                       Faults& out) {
  validateAmounts(resources.limits, path + ".limits", validateName, out);
  validateAmounts(resources.requests, path + ".requests", validateName, out);
  for (const auto& [name, request] : resources.requests) {
    const bool exact = api::isExtendedResource(name) || api::isHugePages(name);
    const api::Quantity* limit = resources.limits.find(name);
    if (limit == nullptr) {
      if (exact)
        out.push_back(api::requiredValue(path + ".limits", "Limit must be set for non overcommitable resources"));
    } else if (exact ? request != *limit : request > *limit) {
      out.push_back(api::invalidValue(path + ".requests", toString(request),
                                      concat(exact ? "must be equal to " : "must be less than or equal to ", name,
                                             " limit of ", toString(*limit))));
    }
  }
  api::ResourceList asked = resources.requests;
  fillFrom(asked, resources.limits);
  const bool hugePages =
      std::any_of(asked.begin(), asked.end(), [](const auto& one) { return api::isHugePages(one.first); });
  if (hugePages && !asked.contains(api::kCpu) && !asked.contains(api::kMemory)) {
    out.push_back(api::forbiddenField(path, "HugePages require cpu or memory"));
  }
}

}  // namespace

void validateContainerResources(const api::Container& container, const std::string& path, Faults& out) {
  validateResources(container.resources, path + ".resources", validateContainerResourceName, out);
}

void validatePodResources(const api::PodSpec& spec, const release::Release& release, Faults& out) {
  if (!spec.resources.isSet()) return;
  validateResources(*spec.resources, "spec.resources", validatePodResourceName, out);
  const api::ResourceRequirements totals = containerTotals(spec, release);
  for (const auto& [name, total] : totals.requests) {
    const api::Quantity* whole = spec.resources->requests.find(name);
    if (whole == nullptr || *whole >= total) continue;
    out.push_back(
        api::invalidValue(concat("spec.resources.requests[", name, ']'), toString(*whole),
                          "must be greater than or equal to aggregate container requests of " + toString(total)));
  }
  for (const auto& [name, total] : totals.limits) {
    const api::Quantity* whole = spec.resources->limits.find(name);
    if (!api::isHugePages(name) || whole == nullptr || *whole >= total) continue;
    out.push_back(
        api::invalidValue(concat("spec.resources.limits[", name, ']'), toString(*whole),
                          "must be greater than or equal to aggregate container limits of " + toString(total)));
  }
  for (std::size_t i = 0; i < spec.containers.size(); ++i) {
    for (const auto& [name, limit] : spec.containers[i].resources.limits) {
      const api::Quantity* whole = spec.resources->limits.find(name);
      if (whole == nullptr || *whole >= limit) continue;
      out.push_back(api::invalidValue(concat("spec.resources.containers[", i, "][", name, "].limits"), toString(limit),
                                      "must be less than or equal to pod limits of " + toString(*whole)));
    }
  }
}

}  // namespace ksched::apiserver
