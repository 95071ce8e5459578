#include <algorithm>
#include <set>

#include "admit/resource_validation.h"
#include "admit/selector_validation.h"
#include "admit/validation.h"
#include "api/field_error.h"
#include "base/lists.h"
#include "base/text.h"
#include "release/behaviour.h"

namespace ksched::admit {
namespace {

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

void validateContainers(const api::PodSpec& spec, Faults& out) {
  if (spec.containers.empty()) out.push_back(api::requiredValue("spec.containers"));
  std::set<std::string> taken;
  const auto validate = [&](const api::Container& container, const std::string& path) {
    validateContainerResources(container, path, out);
    validatePorts(container, spec.hostNetwork, path, taken, out);
  };
  for (std::size_t i = 0; i < spec.containers.size(); ++i)
    validate(spec.containers[i], concat("spec.containers[", i, ']'));
  for (std::size_t i = 0; i < spec.initContainers.size(); ++i) {
    taken.clear();
    validate(spec.initContainers[i], concat("spec.initContainers[", i, ']'));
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
    } else if ((one.op == Lt || one.op == Gt) && !api::canonicalInteger(one.value)) {
      out.push_back(
          api::invalidValue(path + "value", one.value.text(), "must be a valid decimal integer in canonical form"));
    }
    if (one.effect == api::TaintEffect::None) {
      out.push_back(
          api::unsupportedValue(path + "effect", nameOf(one.effect), {"NoSchedule", "PreferNoSchedule", "NoExecute"}));
    }
  }
}

// Of matchLabelKeys or mismatchLabelKeys.
void validateLabelKeys(const std::vector<Symbol>& keys, const std::optional<api::LabelSelector>& selector,
                       const std::string& path, Faults& out) {
  if (!keys.empty() && !selector) {
    out.push_back(api::forbiddenField(path, "must not be specified when labelSelector is not set"));
    return;
  }
  for (std::size_t i = 0; i < keys.size(); ++i) validateKey(keys[i], concat(path, '[', i, ']'), out);
}

// The selector may test a key of matchLabelKeys `allowed` times: once where the keys have been merged into it.
void validateKeysAreNew(const std::vector<Symbol>& keys, const std::optional<api::LabelSelector>& selector,
                        std::ptrdiff_t allowed, const std::string& path, Faults& out) {
  for (std::size_t i = 0; selector && i < keys.size(); ++i) {
    const std::vector<api::Requirement>& expressions = selector->matchExpressions;
    const auto testsKey = [&](const api::Requirement& one) { return one.key == keys[i]; };
    const std::ptrdiff_t tests = std::count_if(expressions.begin(), expressions.end(), testsKey) +
                                 (selector->matchLabels.contains(keys[i]) ? 1 : 0);
    if (tests <= allowed) continue;
    out.push_back(api::invalidValue(concat(path, '[', i, ']'), keys[i].text(),
                                    "exists in both matchLabelKeys and labelSelector"));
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

void validateTermKeys(const api::PodAffinityTerm& term, const std::string& path, Faults& out) {
  const std::vector<Symbol>& keys = term.matchLabelKeys;
  validateLabelKeys(keys, term.labelSelector, path + ".matchLabelKeys", out);
  validateLabelKeys(term.mismatchLabelKeys, term.labelSelector, path + ".mismatchLabelKeys", out);
  validateKeysAreNew(keys, term.labelSelector, /*allowed=*/1, path, out);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (!contains(term.mismatchLabelKeys, keys[i])) continue;
    out.push_back(api::invalidValue(concat(path, ".matchLabelKeys[", i, ']'), keys[i].text(),
                                    "exists in both matchLabelKeys and mismatchLabelKeys"));
  }
}

void validateAffinityTerm(const api::PodAffinityTerm& term, const std::string& path, const release::Release& release,
                          Faults& out) {
  if (term.labelSelector) validateSelector(*term.labelSelector, path + ".labelSelector", out);
  if (term.namespaceSelector) validateSelector(*term.namespaceSelector, path + ".namespaceSelector", out);
  // A release without the feature drops the keys unseen.
  if (release.has(release::Behaviour::AdmissionMergesAffinityKeys)) validateTermKeys(term, path, out);
  if (term.topologyKey.empty()) out.push_back(api::requiredValue(path + ".topologyKey", "can not be empty"));
  validateKey(term.topologyKey, path + ".topologyKey", out);
}

void validatePodAffinity(const api::PodAffinity& affinity, std::string_view field, const release::Release& release,
                         Faults& out) {
  for (std::size_t i = 0; i < affinity.required.size(); ++i) {
    validateAffinityTerm(affinity.required[i],
                         concat("spec.affinity.", field, ".requiredDuringSchedulingIgnoredDuringExecution[", i, ']'),
                         release, out);
  }
  for (std::size_t i = 0; i < affinity.preferred.size(); ++i) {
    const std::string path =
        concat("spec.affinity.", field, ".preferredDuringSchedulingIgnoredDuringExecution[", i, ']');
    validateWeight(affinity.preferred[i].weight, path, out);
    validateAffinityTerm(affinity.preferred[i].podAffinityTerm, path + ".podAffinityTerm", release, out);
  }
}

void validateSpreadKeys(const api::TopologySpreadConstraint& constraint, const std::string& path,
                        const release::Release& release, Faults& out) {
  if (!release.has(release::Behaviour::SpreadMergesMatchLabelKeys)) return;
  const std::string field = path + ".matchLabelKeys";
  const bool merged = release.has(release::Behaviour::AdmissionMergesSpreadKeys);
  validateLabelKeys(constraint.matchLabelKeys, constraint.labelSelector, field, out);
  validateKeysAreNew(constraint.matchLabelKeys, constraint.labelSelector, merged ? 1 : 0, merged ? path : field, out);
}

void validateSpread(const std::vector<api::TopologySpreadConstraint>& constraints, const release::Release& release,
                    Faults& out) {
  for (std::size_t i = 0; i < constraints.size(); ++i) {
    const api::TopologySpreadConstraint& one = constraints[i];
    const std::string path = concat("spec.topologySpreadConstraints[", i, ']');
    if (one.maxSkew <= 0) out.push_back(api::invalidValue(path + ".maxSkew", one.maxSkew, "must be greater than zero"));
    if (one.topologyKey.empty()) out.push_back(api::requiredValue(path + ".topologyKey", "can not be empty"));
    const auto same = [&](const api::TopologySpreadConstraint& other) {
      return other.topologyKey == one.topologyKey && other.whenUnsatisfiable == one.whenUnsatisfiable;
    };
    if (std::any_of(constraints.begin() + static_cast<std::ptrdiff_t>(i) + 1, constraints.end(), same)) {
      out.push_back(api::duplicateValue(path + ".{topologyKey, whenUnsatisfiable}",
                                        concat('{', one.topologyKey, ", ", nameOf(one.whenUnsatisfiable), '}')));
    }
    if (one.minDomains && *one.minDomains <= 0) {
      out.push_back(api::invalidValue(path + ".minDomains", *one.minDomains, "must be greater than zero"));
    }
    if (one.minDomains && one.whenUnsatisfiable != api::WhenUnsatisfiable::DoNotSchedule) {
      out.push_back(
          api::invalidValue(path + ".minDomains", *one.minDomains,
                            "can only use minDomains if whenUnsatisfiable=DoNotSchedule, not ScheduleAnyway"));
    }
    validateSpreadKeys(one, path, release, out);
    if (one.labelSelector) validateSelector(*one.labelSelector, path + ".labelSelector", out);
  }
}

}  // namespace

Faults validatePod(const api::Pod& pod, const release::Release& release) {
  Faults faults;
  const api::PodSpec& spec = pod.spec;
  validateLabels(pod.labels(), "metadata.labels", faults);
  validateContainers(spec, faults);
  validatePodResources(spec, release, faults);
  validateLabels(*spec.nodeSelector, "spec.nodeSelector", faults);
  validateNodeAffinity(spec.affinity->nodeAffinity, release, faults);
  validatePodAffinity(spec.affinity->podAffinity, "podAffinity", release, faults);
  validatePodAffinity(spec.affinity->podAntiAffinity, "podAntiAffinity", release, faults);
  validateSpread(*spec.topologySpreadConstraints, release, faults);
  validateTolerations(*spec.tolerations, release, faults);
  if (pod.hasNode() && !spec.schedulingGates.empty()) {
    faults.push_back(api::forbiddenField("spec.nodeName", "cannot be set until all schedulingGates have been cleared"));
  }
  return faults;
}

}  // namespace ksched::admit
