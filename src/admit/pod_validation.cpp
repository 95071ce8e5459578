#include <algorithm>
#include <set>

#include "admit/resource_validation.h"
#include "admit/selector_validation.h"
#include "admit/validation.h"
#include "api/field_error.h"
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
    }
  }
}

// Of an affinity term or a spread constraint.
template <class Term>
void validatePodSelector(const Term& term, const std::string& path, Faults& out) {
  if (term.labelSelector) {
    validateSelector(*term.labelSelector, path + ".labelSelector", out);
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
    validatePodSelector(one, path, out);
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
