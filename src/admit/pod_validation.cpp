#include <algorithm>
#include <set>

#include "admit/usage.h"
#include "admit/validation.h"
#include "api/field_error.h"
#include "api/well_known.h"
#include "base/text.h"
#include "release/behaviour.h"

namespace ksched::admit {
namespace {

using Faults = std::vector<std::string>;

void validateKey(Symbol key, std::string_view path, Faults& out) {
  for (const auto& fault : api::labelKeyFaults(key.text())) out.push_back(api::invalidValue(path, key.text(), fault));
}

void validateValue(Symbol value, std::string_view path, Faults& out) {
  for (const auto& fault : api::labelValueFaults(value.text()))
    out.push_back(api::invalidValue(path, value.text(), fault));
}

void validateLabels(const api::Labels& labels, std::string_view path, Faults& out) {
  for (const auto& [key, value] : labels) {
    validateKey(key, path, out);
    validateValue(value, path, out);
  }
}

bool isWholePages(Symbol resource, const api::Quantity& amount) {
  const std::optional<api::Quantity> page = api::Quantity::parse(resource.text().substr(resource.text().find('-') + 1));
  return page && page->value() > 0 && amount.value() % page->value() == 0;
}

void validateAmounts(const api::ResourceList& amounts, const std::string& path, Faults& out) {
  for (const auto& [name, amount] : amounts) {
    const std::string field = concat(path, '[', name, ']');
    const bool standard = api::isComputeResource(name) || api::isHugePages(name);
    if (!standard && name.text().find('/') == std::string::npos) {
      out.push_back(api::invalidValue(field, name.text(), "must be a standard resource type or fully qualified"));
      out.push_back(api::invalidValue(field, name.text(), "must be a standard resource for containers"));
    }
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

void validateResources(const api::ResourceRequirements& resources, const std::string& path, Faults& out) {
  validateAmounts(resources.limits, path + ".limits", out);
  validateAmounts(resources.requests, path + ".requests", out);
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
  const api::ResourceList& asked = resources.requests;
  const bool hugePages =
      std::any_of(asked.begin(), asked.end(), [](const auto& one) { return api::isHugePages(one.first); });
  if (hugePages && !asked.contains(api::kCpu) && !asked.contains(api::kMemory)) {
    out.push_back(api::forbiddenField(path, "HugePages require cpu or memory"));
  }
}

void validatePodResources(const api::PodSpec& spec, const release::Release& release, Faults& out) {
  if (!spec.resources.isSet()) return;
  validateResources(*spec.resources, "spec.resources", out);
  for (const auto& [name, total] : containerRequests(spec, release)) {
    const api::Quantity* whole = spec.resources->requests.find(name);
    if (whole == nullptr || *whole >= total) continue;
    out.push_back(
        api::invalidValue(concat("spec.resources.requests[", name, ']'), toString(*whole),
                          "must be greater than or equal to aggregate container requests of " + toString(total)));
  }
  for (std::size_t i = 0; i < spec.containers.size(); ++i) {
    for (const auto& [name, limit] : (*spec.containers)[i].resources.limits) {
      const api::Quantity* whole = spec.resources->limits.find(name);
      if (whole == nullptr || *whole >= limit) continue;
      out.push_back(api::invalidValue(concat("spec.resources.containers[", i, "][", name, "].limits"), toString(limit),
                                      "must be less than or equal to pod limits of " + toString(*whole)));
    }
  }
}

// `taken` holds the host ports of the containers that run at the same time.
void validatePorts(const api::Container& container, bool hostNetwork, const std::string& path,
                   std::set<std::string>& taken, Faults& out) {
  constexpr std::int32_t kHighestPort = 65'535;
  for (std::size_t i = 0; i < container.ports.size(); ++i) {
    const api::ContainerPort& port = container.ports[i];
    if (port.hostPort == 0) continue;
    const std::string field = concat(path, ".ports[", i, "].hostPort");
    if (port.hostPort < 0 || port.hostPort > kHighestPort) {
      out.push_back(api::invalidValue(field, port.hostPort, "must be between 1 and 65535, inclusive"));
    }
    const std::string address = concat(port.protocolOrDefault(), '/', port.hostIP, '/', port.hostPort);
    if (!taken.insert(address).second) out.push_back(api::duplicateValue(field, address));
    if (hostNetwork && port.hostPort != port.containerPort) {
      out.push_back(api::invalidValue(field, port.hostPort, "must match `containerPort` when `hostNetwork` is true"));
    }
  }
}

void validateContainers(const api::PodSpec& spec, bool init, Faults& out) {
  const std::vector<api::Container>& containers = init ? *spec.initContainers : *spec.containers;
  std::set<std::string> taken;
  for (std::size_t i = 0; i < containers.size(); ++i) {
    const std::string path = concat(init ? "spec.initContainers[" : "spec.containers[", i, ']');
    validateResources(containers[i].resources, path + ".resources", out);
    if (init) taken.clear();
    validatePorts(containers[i], spec.hostNetwork, path, taken, out);
  }
}

void validateTolerations(const std::vector<api::Toleration>& tolerations, const release::Release& release,
                         Faults& out) {
  using enum api::TolerationOperator;
  for (std::size_t i = 0; i < tolerations.size(); ++i) {
    const api::Toleration& one = tolerations[i];
    const std::string path = concat("spec.tolerations[", i, "].");
    if (!one.key.empty()) validateKey(one.key, path + "key", out);
    if (one.key.empty() && one.op != Exists) {
      out.push_back(api::invalidValue(
          path + "operator", nameOf(one.op),
          "operator must be Exists when `key` is empty, which means \"match all values and all keys\""));
    }
    if (one.tolerationSeconds && one.effect != api::TaintEffect::NoExecute) {
      out.push_back(api::invalidValue(path + "effect", nameOf(one.effect),
                                      "effect must be 'NoExecute' when `tolerationSeconds` is set"));
    }
    if (one.op == Unset || one.op == Equal) validateValue(one.value, path + "operator", out);
    if (one.op == Exists && !one.value.empty()) {
      out.push_back(
          api::invalidValue(path + "operator", one.value.text(), "value must be empty when `operator` is 'Exists'"));
    }
    if ((one.op == Lt || one.op == Gt) && !release.has(release::Behaviour::TolerationsCompareNumbers)) {
      out.push_back(api::unsupportedValue(path + "operator", nameOf(one.op), {"Equal", "Exists"}));
    }
  }
}

void validateRequirements(const std::vector<api::Requirement>& requirements, const std::string& path, Faults& out) {
  using enum api::SelectorOperator;
  for (std::size_t i = 0; i < requirements.size(); ++i) {
    const auto& [key, op, values] = requirements[i];
    const std::string field = concat(path, ".matchExpressions[", i, "].");
    if ((op == In || op == NotIn) && values.empty()) {
      out.push_back(api::requiredValue(field + "values", "must be specified when `operator` is 'In' or 'NotIn'"));
    } else if ((op == Exists || op == DoesNotExist) && !values.empty()) {
      out.push_back(
          api::forbiddenField(field + "values", "may not be specified when `operator` is 'Exists' or 'DoesNotExist'"));
    } else if ((op == Gt || op == Lt) && values.size() != 1) {
      out.push_back(
          api::requiredValue(field + "values", "must be specified single value when `operator` is 'Lt' or 'Gt'"));
    }
    validateKey(key, field + "key", out);
  }
}

void validateValues(const std::vector<api::Requirement>& requirements, const std::string& path, Faults& out) {
  for (std::size_t i = 0; i < requirements.size(); ++i) {
    for (std::size_t k = 0; k < requirements[i].values.size(); ++k) {
      validateValue(requirements[i].values[k], concat(path, ".matchExpressions[", i, "].values[", k, ']'), out);
    }
  }
}

void validateNodeTerm(const api::NodeSelectorTerm& term, const std::string& path, Faults& out) {
  validateRequirements(term.matchExpressions, path, out);
  for (std::size_t i = 0; i < term.matchFields.size(); ++i) {
    const api::Requirement& one = term.matchFields[i];
    const std::string field = concat(path, ".matchFields[", i, "].");
    if (one.values.size() != 1) {
      out.push_back(api::requiredValue(
          field + "values", "must be only one value when `operator` is 'In' or 'NotIn' for node field selector"));
    }
    if (one.key != api::kNodeNameField)
      out.push_back(api::invalidValue(field + "key", one.key.text(), "not a valid field selector key"));
  }
}

// Of an affinity term or a spread constraint.
template <class Term>
void validatePodSelector(const Term& term, const std::string& path, Faults& out) {
  if (term.labelSelector) {
    validateLabels(term.labelSelector->matchLabels, path + ".labelSelector.matchLabels", out);
    validateRequirements(term.labelSelector->matchExpressions, path + ".labelSelector", out);
    validateValues(term.labelSelector->matchExpressions, path + ".labelSelector", out);
  } else if (!term.matchLabelKeys.empty()) {
    out.push_back(api::forbiddenField(path + ".matchLabelKeys", "must not be specified when labelSelector is not set"));
  }
}

void validateWeight(std::int32_t weight, const std::string& path, Faults& out) {
  if (weight < 1 || weight > 100)
    out.push_back(api::invalidValue(path + ".weight", weight, "must be in the range 1-100"));
}

void validateNodeAffinity(const api::NodeAffinity& affinity, const release::Release& release, Faults& out) {
  if (affinity.required) {
    const std::string path =
        "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms";
    const std::vector<api::NodeSelectorTerm>& terms = affinity.required->nodeSelectorTerms;
    if (terms.empty()) out.push_back(api::requiredValue(path, "must have at least one node selector term"));
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const std::string term = concat(path, '[', i, ']');
      validateNodeTerm(terms[i], term, out);
      if (release.has(release::Behaviour::AdmissionChecksNodeAffinityValues))
        validateValues(terms[i].matchExpressions, term, out);
    }
  }
  for (std::size_t i = 0; i < affinity.preferred.size(); ++i) {
    const std::string path =
        concat("spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[", i, ']');
    validateWeight(affinity.preferred[i].weight, path, out);
    validateNodeTerm(affinity.preferred[i].preference, path + ".preference", out);
  }
}

void validateAffinityTerm(const api::PodAffinityTerm& term, const std::string& path, Faults& out) {
  validatePodSelector(term, path, out);
  if (term.topologyKey.empty()) out.push_back(api::requiredValue(path + ".topologyKey", "can not be empty"));
  validateKey(term.topologyKey, path + ".topologyKey", out);
}

void validatePodAffinity(const api::PodAffinity& affinity, std::string_view field, Faults& out) {
  for (std::size_t i = 0; i < affinity.required.size(); ++i) {
    validateAffinityTerm(affinity.required[i],
                         concat("spec.affinity.", field, ".requiredDuringSchedulingIgnoredDuringExecution[", i, ']'),
                         out);
  }
  for (std::size_t i = 0; i < affinity.preferred.size(); ++i) {
    const std::string path =
        concat("spec.affinity.", field, ".preferredDuringSchedulingIgnoredDuringExecution[", i, ']');
    validateWeight(affinity.preferred[i].weight, path, out);
    validateAffinityTerm(affinity.preferred[i].podAffinityTerm, path + ".podAffinityTerm", out);
  }
}

void validateSpread(const std::vector<api::TopologySpreadConstraint>& constraints, Faults& out) {
  for (std::size_t i = 0; i < constraints.size(); ++i) {
    const api::TopologySpreadConstraint& one = constraints[i];
    const std::string path = concat("spec.topologySpreadConstraints[", i, "].");
    if (one.maxSkew <= 0) out.push_back(api::invalidValue(path + "maxSkew", one.maxSkew, "must be greater than zero"));
    if (one.topologyKey.empty()) out.push_back(api::requiredValue(path + "topologyKey", "can not be empty"));
    const auto same = [&](const api::TopologySpreadConstraint& other) {
      return other.topologyKey == one.topologyKey && other.whenUnsatisfiable == one.whenUnsatisfiable;
    };
    if (std::any_of(constraints.begin() + static_cast<std::ptrdiff_t>(i) + 1, constraints.end(), same)) {
      out.push_back(api::duplicateValue(path + "{topologyKey, whenUnsatisfiable}",
                                        concat('{', one.topologyKey, ", ", nameOf(one.whenUnsatisfiable), '}')));
    }
    if (one.minDomains && *one.minDomains <= 0) {
      out.push_back(api::invalidValue(path + "minDomains", *one.minDomains, "must be greater than zero"));
    }
    if (one.minDomains && one.whenUnsatisfiable != api::WhenUnsatisfiable::DoNotSchedule) {
      out.push_back(
          api::invalidValue(path + "minDomains", *one.minDomains,
                            "can only use minDomains if whenUnsatisfiable=DoNotSchedule, not ScheduleAnyway"));
    }
    validatePodSelector(one, path.substr(0, path.size() - 1), out);
  }
}

}  // namespace

std::vector<std::string> validatePod(const api::Pod& pod, const release::Release& release) {
  Faults faults;
  const api::PodSpec& spec = pod.spec;
  validateLabels(pod.labels(), "metadata.labels", faults);
  if (spec.containers.empty()) faults.push_back(api::requiredValue("spec.containers"));
  validateContainers(spec, /*init=*/false, faults);
  validateContainers(spec, /*init=*/true, faults);
  validatePodResources(spec, release, faults);
  validateLabels(*spec.nodeSelector, "spec.nodeSelector", faults);
  validateNodeAffinity(spec.affinity->nodeAffinity, release, faults);
  validatePodAffinity(spec.affinity->podAffinity, "podAffinity", faults);
  validatePodAffinity(spec.affinity->podAntiAffinity, "podAntiAffinity", faults);
  validateSpread(*spec.topologySpreadConstraints, faults);
  validateTolerations(*spec.tolerations, release, faults);
  if (pod.hasNode() && !spec.schedulingGates.empty()) {
    faults.push_back(api::forbiddenField("spec.nodeName", "cannot be set until all schedulingGates have been cleared"));
  }
  return faults;
}

}  // namespace ksched::admit
