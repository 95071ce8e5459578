#include <algorithm>
#include <set>
#include <span>

#include "api/field_error.h"
#include "apiserver/resource_validation.h"
#include "apiserver/selector_validation.h"
#include "apiserver/validation.h"
#include "base/lists.h"
#include "base/text.h"
#include "release/behaviour.h"

namespace ksched::apiserver {
namespace {

constexpr std::string_view kKeysNeedSelector = "must not be specified when labelSelector is not set";
constexpr std::string_view kKeyIsInSelector = "exists in both matchLabelKeys and labelSelector";

void validatePortNumber(std::int32_t port, const std::string& path, Faults& out) {
  constexpr std::int32_t kHighestPort = 65'535;
  if (port < 0 || port > kHighestPort)
    out.push_back(api::invalidValue(path, port, "must be between 1 and 65535, inclusive"));
}

void validateContainer(const api::Container& container, const std::string& path, Faults& out) {
  static const std::vector<std::string_view> kProtocols{"SCTP", "TCP", "UDP"};
  for (std::size_t i = 0; i < container.ports.size(); ++i) {
    const api::ContainerPort& port = container.ports[i];
    const std::string field = concat(path, ".ports[", i, "].");
    if (port.containerPort == 0) out.push_back(api::requiredValue(field + "containerPort"));
    validatePortNumber(port.containerPort, field + "containerPort", out);
    validatePortNumber(port.hostPort, field + "hostPort", out);
    if (!contains(kProtocols, port.protocolOrDefault().text()))
      out.push_back(api::unsupportedValue(field + "protocol", port.protocol.text(), kProtocols));
  }
  validateContainerResources(container, path, out);
}

// Calls check(port, field) for each port of these containers that has a hostPort.
template <class Check>
void forEachHostPort(std::span<const api::Container> containers, std::string_view path, Check check) {
  for (std::size_t i = 0; i < containers.size(); ++i) {
    const std::vector<api::ContainerPort>& ports = containers[i].ports;
    for (std::size_t k = 0; k < ports.size(); ++k) {
      if (ports[k].hostPort != 0) check(ports[k], concat(path, '[', i, "].ports[", k, "].hostPort"));
    }
  }
}

void validateHostPortsDiffer(std::span<const api::Container> containers, std::string_view path, Faults& out) {
  std::set<std::string> taken;
  forEachHostPort(containers, path, [&](const api::ContainerPort& port, const std::string& field) {
    const std::string address = concat(port.protocolOrDefault(), '/', port.hostIP, '/', port.hostPort);
    if (!taken.insert(address).second) out.push_back(api::duplicateValue(field, address));
  });
}

void validateContainers(const api::PodSpec& spec, Faults& out) {
  if (spec.containers.empty()) out.push_back(api::requiredValue("spec.containers"));
  for (std::size_t i = 0; i < spec.containers.size(); ++i)
    validateContainer(spec.containers[i], concat("spec.containers[", i, ']'), out);
  validateHostPortsDiffer(*spec.containers, "spec.containers", out);
  for (std::size_t i = 0; i < spec.initContainers.size(); ++i) {
    validateContainer(spec.initContainers[i], concat("spec.initContainers[", i, ']'), out);
    // Each is checked alone, so the API server calls each the first.
    validateHostPortsDiffer({&spec.initContainers[i], 1}, "spec.initContainers", out);
  }
}

// Init containers are exempt.
void validateHostNetwork(const api::PodSpec& spec, Faults& out) {
  if (!spec.hostNetwork) return;
  forEachHostPort(*spec.containers, "spec.containers", [&](const api::ContainerPort& port, const std::string& field) {
    if (port.hostPort == port.containerPort) return;
    out.push_back(api::invalidValue(field, port.hostPort, "must match `containerPort` when `hostNetwork` is true"));
  });
}

void validateGates(const std::vector<api::SchedulingGate>& gates, Faults& out) {
  for (std::size_t i = 0; i < gates.size(); ++i) {
    const std::string path = concat("spec.schedulingGates[", i, ']');
    validateKey(gates[i].name, path, out);
    if (contains(std::span(gates).first(i), gates[i])) out.push_back(api::duplicateValue(path, gates[i].name.text()));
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
    if (const Faults reasons = api::labelValueFaults(one.value.text());
        !reasons.empty() && (one.op == Unset || one.op == Equal)) {
      out.push_back(api::invalidValue(path + "operator", one.value.text(), join(reasons, ";")));
    }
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
    out.push_back(api::forbiddenField(path, kKeysNeedSelector));
    return;
  }
  for (std::size_t i = 0; i < keys.size(); ++i) validateKey(keys[i], concat(path, '[', i, ']'), out);
}

std::ptrdiff_t timesTested(Symbol key, const std::optional<api::LabelSelector>& selector) {
  if (!selector) return 0;
  const std::vector<api::Requirement>& expressions = selector->matchExpressions;
  return std::count_if(expressions.begin(), expressions.end(),
                       [&](const api::Requirement& one) { return one.key == key; }) +
         (selector->matchLabels.contains(key) ? 1 : 0);
}

// Where matchLabelKeys are merged into the selector, it may test each of them once.
void validateMergedKeys(const std::vector<Symbol>& keys, const std::optional<api::LabelSelector>& selector,
                        const std::string& path, Faults& out) {
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (timesTested(keys[i], selector) <= 1 || contains(std::span(keys).subspan(i + 1), keys[i])) continue;
    out.push_back(api::invalidValue(concat(path, '[', i, ']'), keys[i].text(), kKeyIsInSelector));
  }
}

// Where the scheduler adds them, it may test none.
void validateUnmergedKeys(const std::vector<Symbol>& keys, const std::optional<api::LabelSelector>& selector,
                          const std::string& path, Faults& out) {
  if (!keys.empty() && !selector) out.push_back(api::forbiddenField(path, kKeysNeedSelector));
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::string field = concat(path, '[', i, ']');
    validateKey(keys[i], field, out);
    if (timesTested(keys[i], selector) > 0) out.push_back(api::invalidValue(field, keys[i].text(), kKeyIsInSelector));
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
    const Values values =
        release.has(release::Behaviour::AdmissionChecksNodeAffinityValues) ? Values::OfLabels : Values::Any;
    for (std::size_t i = 0; i < terms.size(); ++i) validateNodeTerm(terms[i], values, concat(path, '[', i, ']'), out);
  }
  for (std::size_t i = 0; i < affinity.preferred.size(); ++i) {
    const std::string path =
        concat("spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[", i, ']');
    validateWeight(affinity.preferred[i].weight, path, out);
    validateNodeTerm(affinity.preferred[i].preference, Values::Any, path + ".preference", out);
  }
}

void validateTermKeys(const api::PodAffinityTerm& term, const std::string& path, Faults& out) {
  const std::vector<Symbol>& keys = term.matchLabelKeys;
  validateLabelKeys(keys, term.labelSelector, path + ".matchLabelKeys", out);
  validateLabelKeys(term.mismatchLabelKeys, term.labelSelector, path + ".mismatchLabelKeys", out);
  validateMergedKeys(keys, term.labelSelector, path, out);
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
  for (const Symbol name : term.namespaces) validateNamespace(name, path + ".namespace", out);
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
  if (release.has(release::Behaviour::AdmissionMergesSpreadKeys)) {
    validateLabelKeys(constraint.matchLabelKeys, constraint.labelSelector, field, out);
    validateMergedKeys(constraint.matchLabelKeys, constraint.labelSelector, path, out);
  } else {
    validateUnmergedKeys(constraint.matchLabelKeys, constraint.labelSelector, field, out);
  }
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

Faults validateTemplate(const api::PodTemplate& source, const release::Release& release) {
  Faults faults;
  const api::PodSpec& spec = source.spec;
  validateLabels(*source.metadata.labels, "metadata.labels", faults);
  validateContainers(spec, faults);
  validatePodResources(spec, release, faults);
  validateHostNetwork(spec, faults);
  validateLabels(*spec.nodeSelector, "spec.nodeSelector", faults);
  validateNodeAffinity(spec.affinity->nodeAffinity, release, faults);
  validatePodAffinity(spec.affinity->podAffinity, "podAffinity", release, faults);
  validatePodAffinity(spec.affinity->podAntiAffinity, "podAntiAffinity", release, faults);
  validateGates(*spec.schedulingGates, faults);
  validateSpread(*spec.topologySpreadConstraints, release, faults);
  validateTolerations(*spec.tolerations, release, faults);
  return faults;
}

Faults validatePod(const api::Pod& pod, const release::Release& release) {
  Faults faults = validateTemplate({pod.metadata, pod.spec}, release);
  if (pod.hasNode() && !pod.spec.schedulingGates.empty()) {
    faults.push_back(api::forbiddenField("spec.nodeName", "cannot be set until all schedulingGates have been cleared"));
  }
  return faults;
}

}  // namespace ksched::apiserver
