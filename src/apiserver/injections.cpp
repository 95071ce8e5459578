#include "apiserver/injections.h"

#include <algorithm>

#include "api/conventions.h"
#include "api/namespace.h"
#include "base/lists.h"
#include "cluster/owner.h"

namespace ksched::apiserver {
namespace {

const Symbol kSelectorAnnotation{"scheduler.alpha.kubernetes.io/node-selector"};
const Symbol kOpenShiftSelectorAnnotation{"openshift.io/node-selector"};

const AdmissionChoices& choicesIn(const Cluster& cluster) {
  static const AdmissionChoices kNone;
  const auto* choices = cluster.find<AdmissionChoices>({});
  return choices != nullptr ? *choices : kNone;
}

// As plugin/pkg/admission/extendedresourcetoleration in Kubernetes.
std::vector<api::Toleration> deviceTolerations(const api::PodSpec& spec) {
  std::vector<api::Toleration> tolerations;
  for (const auto* containers : {&spec.containers, &spec.initContainers}) {
    for (const api::Container& container : *containers) {
      for (const auto& [name, amount] : container.resources.requests) {
        if (api::isExtendedResource(name))
          addOnce(tolerations, {name, api::TolerationOperator::Exists, {}, api::TaintEffect::NoSchedule});
      }
    }
  }
  return tolerations;
}

api::Labels selectorOf(const api::Object* ns, Symbol annotation) {
  api::Labels labels;
  if (ns == nullptr) return labels;
  for (const std::string_view pair : split(ns->metadata.annotations->get(annotation).text(), ",")) {
    const std::size_t equals = pair.find('=');
    if (equals != std::string_view::npos)
      labels[Symbol(trimmed(pair.substr(0, equals)))] = Symbol(trimmed(pair.substr(equals + 1)));
  }
  return labels;
}

// A plugin shows where a stored pod has what it adds, and the pod's template does not.
class Signs final : public Index {
 public:
  explicit Signs(const Cluster& cluster) {
    const api::Lookup& initial = initialLookup(cluster);
    std::unordered_map<Symbol, const api::Object*> selecting;
    for (const auto* ns : cluster.all<api::Namespace>()) {
      if (!ns->metadata.annotations.empty()) selecting[ns->metadata.name] = ns;
    }
    for (const api::ObjectPtr& object : cluster.initialObjects()) {
      if (const auto* node = api::as<api::Node>(object))
        tolerates = tolerates || api::providerOf(*node) != api::Provider::Unknown;
      const auto* pod = api::as<api::Pod>(object);
      if (pod == nullptr) continue;
      const auto ns = selecting.find(pod->metadata.ns);
      const std::vector<api::Toleration> added = deviceTolerations(pod->spec);
      const api::ObjectPtr holder =
          added.empty() && ns == selecting.end() ? nullptr : api::templateHolderOf(initial, *pod);
      if (holder)
        learn(pod->spec, api::controllerSpecOf(*holder)->podTemplate.spec, added,
              ns != selecting.end() ? ns->second : nullptr);
    }
  }

  void update(const Delta& /*change*/) override {}

  bool tolerates = false;
  std::vector<Symbol> selectorAnnotations;

 private:
  void learn(const api::PodSpec& made, const api::PodSpec& written, const std::vector<api::Toleration>& added,
             const api::Object* ns) {
    for (const api::Toleration& one : added) {
      tolerates = tolerates || (contains(made.tolerations, one) && !contains(written.tolerations, one));
    }
    for (const Symbol annotation : {kSelectorAnnotation, kOpenShiftSelectorAnnotation}) {
      const api::Labels selector = selectorOf(ns, annotation);
      if (containsAll(*made.nodeSelector, selector) && !containsAll(*written.nodeSelector, selector))
        addOnce(selectorAnnotations, annotation);
    }
  }
};

bool hasContainer(const api::PodSpec& spec, Symbol name) {
  const auto isIt = [name](const api::Container& one) { return one.name == name; };
  return std::ranges::any_of(*spec.containers, isIt) || std::ranges::any_of(*spec.initContainers, isIt);
}

}  // namespace

std::string applyInjections(const Cluster& cluster, api::Pod& pod) {
  const AdmissionChoices& choices = choicesIn(cluster);
  for (const api::Toleration& toleration : deviceTolerations(pod.spec)) {
    const bool runs =
        choices.extendedResourceToleration ? *choices.extendedResourceToleration : cluster.index<Signs>().tolerates;
    if (runs && !contains(pod.spec.tolerations, toleration)) pod.spec.tolerations.edit().push_back(toleration);
  }
  for (const Symbol annotation : {kSelectorAnnotation, kOpenShiftSelectorAnnotation}) {
    for (const auto& [key, value] : selectorOf(cluster.find<api::Namespace>(pod.metadata.ns), annotation)) {
      if (!choices.podNodeSelector.value_or(contains(cluster.index<Signs>().selectorAnnotations, annotation))) break;
      if (const Symbol* own = pod.spec.nodeSelector->find(key); own != nullptr && *own != value) {
        return "pod node label selector conflicts with its namespace node label selector";
      }
      pod.spec.nodeSelector.edit()[key] = value;
    }
  }
  return "";
}

void addSidecarsOf(const Cluster& cluster, const api::Pod& model, api::PodSpec& spec) {
  const api::ObjectPtr holder = api::templateHolderOf(initialLookup(cluster), model);
  if (!holder || !choicesIn(cluster).sidecars.value_or(true)) return;
  const api::PodSpec& written = api::controllerSpecOf(*holder)->podTemplate.spec;
  for (const auto list : {&api::PodSpec::containers, &api::PodSpec::initContainers}) {
    for (const api::Container& container : model.spec.*list) {
      if (!hasContainer(written, container.name) && !hasContainer(spec, container.name))
        (spec.*list).edit().push_back(container);
    }
  }
}

}  // namespace ksched::apiserver
