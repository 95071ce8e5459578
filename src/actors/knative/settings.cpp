#include "actors/knative/settings.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "actors/knative/vpods.h"
#include "api/workloads.h"
#include "base/text.h"

namespace ksched::knative {
namespace {

// The names of the StatefulSets that the vpods are placed on or labelled for; of `about` alone, if it shows any.
std::set<Symbol, ByText> statefulSetsInUse(const Cluster& cluster, const Overrides& overrides,
                                           const api::Object* about) {
  if (!overrides.spec.statefulSet.empty()) return {overrides.spec.statefulSet};
  std::set<Symbol, ByText> ofAll;
  for (const VPod& vpod : listVPods(cluster, overrides.spec.vpodKind.value_or(defaultKind(cluster)), {})) {
    std::set<Symbol, ByText> names;
    for (const Placement& placement : vpod.status) names.emplace(statefulSetOf(placement));
    if (const Symbol dispatcher = dispatcherOf(*vpod.object); !dispatcher.empty()) names = {dispatcher};
    if (vpod.object == about && !names.empty()) return names;
    ofAll.merge(names);
  }
  return ofAll;
}

const api::VPodScheduler* findDocument(const Cluster& cluster, const Overrides& overrides, const api::Object* about) {
  std::vector<const api::VPodScheduler*> documents = cluster.all<api::VPodScheduler>();
  if (documents.size() <= 1) return documents.empty() ? nullptr : documents.front();
  std::vector<std::string> choices;
  choices.reserve(documents.size());
  for (const auto* document : documents)
    choices.push_back(concat(document->metadata.ns, '/', document->spec.statefulSet));
  const std::set<Symbol, ByText> inUse = statefulSetsInUse(cluster, overrides, about);
  std::erase_if(documents, [&](const api::VPodScheduler* document) {
    return !inUse.contains(document->spec.statefulSet) ||
           (!overrides.ns.empty() && document->metadata.ns != overrides.ns);
  });
  if (documents.size() == 1) return documents.front();
  throw InputError(concat("the snapshot has ", choices.size(), " VPodScheduler documents; choose one with ",
                          "--vpod-statefulset ", join(choices, " or ")));
}

void applyOverrides(const Overrides& overrides, api::VPodScheduler& settings) {
  const api::VPodScheduler::Spec& flags = overrides.spec;
  api::VPodScheduler::Spec& spec = settings.spec;
  if (!overrides.ns.empty()) settings.metadata.ns = overrides.ns;
  if (!flags.statefulSet.empty()) spec.statefulSet = flags.statefulSet;
  if (flags.podCapacity) spec.podCapacity = flags.podCapacity;
  if (flags.algorithm) spec.algorithm = flags.algorithm;
  if (flags.vpodKind) spec.vpodKind = flags.vpodKind;
  if (flags.minReplicas) spec.minReplicas = flags.minReplicas;
  if (flags.schedulerPolicy) spec.schedulerPolicy = flags.schedulerPolicy;
  if (flags.deschedulerPolicy) spec.deschedulerPolicy = flags.deschedulerPolicy;
  spec.restarted = spec.restarted || flags.restarted;
}

// The Deployments of eventing-kafka-broker's controller and of eventing-kafka's.
const api::Deployment* findController(const Cluster& cluster, Symbol ns) {
  for (const api::Deployment* deployment : cluster.all<api::Deployment>()) {
    const Symbol name = deployment->metadata.name;
    if (!ns.empty() && deployment->metadata.ns != ns) continue;
    if (name == "kafka-controller" || name == "kafka-controller-manager") return deployment;
  }
  return nullptr;
}

// Fills in the StatefulSet and its namespace. It is one of `names`; with none, the snapshot's only one, or else one
// with a stock name. The controller's namespace decides between several.
void inferStatefulSet(const Cluster& cluster, std::set<Symbol, ByText> names, api::VPodScheduler& settings) {
  std::vector<const api::StatefulSet*> sets = cluster.all<api::StatefulSet>();
  const bool onlyOne = names.empty() && sets.size() == 1;
  if (names.size() == 1) settings.spec.statefulSet = *names.begin();
  if (names.empty()) names = {Symbol("kafka-source-dispatcher"), Symbol("kafkasource-mt-adapter")};
  std::erase_if(sets, [&](const api::StatefulSet* set) {
    return !(onlyOne || names.contains(set->metadata.name)) ||
           (!settings.metadata.ns.empty() && set->metadata.ns != settings.metadata.ns);
  });
  if (const api::Deployment* controller = findController(cluster, settings.metadata.ns)) {
    settings.metadata.ns = controller->metadata.ns;
    const auto elsewhere = [&](const api::StatefulSet* set) { return set->metadata.ns != settings.metadata.ns; };
    if (sets.size() > 1) std::erase_if(sets, elsewhere);
  }
  if (sets.size() == 1) {
    settings.metadata.ns = sets.front()->metadata.ns;
    settings.spec.statefulSet = sets.front()->metadata.name;
    return;
  }
  if (sets.empty() && !settings.spec.statefulSet.empty()) {
    throw missingSetting(settings, concat("the snapshot has no StatefulSet ", settings.spec.statefulSet,
                                          ". Add it with `kubectl get statefulsets -A -o yaml`, or name another with "
                                          "--vpod-statefulset"));
  }
  std::vector<std::string> choices;
  choices.reserve(sets.size());
  for (const api::StatefulSet* set : sets) choices.push_back(toString(set->key()));
  throw missingSetting(settings,
                       concat("the snapshot does not show which StatefulSet holds the vreplicas. Name it with "
                              "--vpod-statefulset ",
                              sets.empty() ? "NAMESPACE/NAME" : join(choices, " or ")));
}

std::optional<std::int32_t> annotatedCapacity(const api::Deployment* controller) {
  if (controller == nullptr) return std::nullopt;
  const std::string_view text = controller->metadata.annotations->get(Symbol(api::kPodCapacityAnnotation)).text();
  if (text.empty()) return std::nullopt;
  const std::int64_t capacity = parseInteger(text).value_or(0);
  if (capacity >= 1 && std::in_range<std::int32_t>(capacity)) return static_cast<std::int32_t>(capacity);
  throw api::badField(*controller, "POD_CAPACITY", concat(goQuoted(text), " is no capacity; give --vpod-capacity"));
}

void warnOfAssumptions(const api::VPodScheduler& settings, const Overrides& overrides, Warnings& warnings) {
  std::vector<std::string> assumed;
  if (overrides.spec.statefulSet.empty()) {
    assumed.push_back(concat("--vpod-statefulset ", settings.metadata.ns, '/', settings.spec.statefulSet));
  }
  if (!overrides.spec.podCapacity) {
    assumed.push_back(concat("--vpod-capacity ", podCapacityOf(settings.spec)));
  }
  if (!overrides.spec.algorithm) assumed.emplace_back("--vpod-algorithm current");
  if (assumed.empty()) return;
  warnings.push_back(
      {"AssumedVPodScheduler", concat("there is no VPodScheduler document; assuming ", join(assumed, " "))});
}

}  // namespace

api::VPodScheduler resolveSettings(const Cluster& cluster, const Overrides& overrides, const api::Object* about,
                                   Warnings& warnings) {
  const api::VPodScheduler* document = findDocument(cluster, overrides, about);
  api::VPodScheduler settings = document != nullptr ? *document : api::VPodScheduler{};
  applyOverrides(overrides, settings);
  if (document != nullptr) {
    if (!settings.spec.statefulSet.empty()) return settings;
    throw missingSetting(settings,
                         concat(api::describe(settings), " has no spec.statefulSet. Give --vpod-statefulset"));
  }
  inferStatefulSet(cluster, statefulSetsInUse(cluster, overrides, about), settings);
  settings.metadata.name = settings.spec.statefulSet;
  if (!settings.spec.podCapacity)
    settings.spec.podCapacity = annotatedCapacity(findController(cluster, settings.metadata.ns));
  warnOfAssumptions(settings, overrides, warnings);
  return settings;
}

InputError missingSetting(const api::VPodScheduler& known, std::string_view fault) {
  const api::VPodScheduler::Spec& spec = known.spec;
  const std::string_view name = spec.statefulSet.empty() ? "NAME" : spec.statefulSet.text();
  const std::string_view ns = known.metadata.ns.empty() ? "knative-eventing" : known.metadata.ns.text();
  const api::VPodAlgorithm algorithm = algorithmOf(spec);
  const std::string_view policy = algorithm != api::VPodAlgorithm::Policy
                                      ? ""
                                      : ", schedulerPolicy: {predicates: [{name: PodFitsResources}], "
                                        "priorities: [{name: LowestOrdinalPriority, weight: 1}]}";
  return {known.origin,
          concat(fault,
                 ", or pass this document with -f: {apiVersion: kschedctl/v1, kind: VPodScheduler, metadata: {name: ",
                 name, ", namespace: ", ns, "}, spec: {statefulSet: ", name, ", podCapacity: ", podCapacityOf(spec),
                 ", algorithm: ", nameOf(algorithm), policy, "}}")};
}

}  // namespace ksched::knative
