#include "actors/kueue/config.h"

#include <algorithm>

#include "api/config_map.h"
#include "api/kueue.h"
#include "base/input_error.h"
#include "base/lists.h"
#include "base/symbol.h"
#include "base/text.h"
#include "doc/parse.h"
#include "doc/tree.h"

namespace ksched::kueue {

namespace {

void leaveOut(Warnings& warnings, std::string_view what) {
  addOnce(warnings, {"NotModelled", concat("Kueue's answers leave out ", what)});
}

void warnOfObjects(const Cluster& cluster, bool sharesFairly, Warnings& warnings) {
  for (const auto* queue : cluster.all<api::ClusterQueue>()) {
    if (queue->admissionMode == "UsageBasedAdmissionFairSharing") leaveOut(warnings, "admission fair sharing");
    if (queue->terminating()) leaveOut(warnings, "what becomes of a ClusterQueue that is being deleted");
    if (queue->fairWeight && !sharesFairly && !cluster.has(api::ConfigMap::kKind))
      leaveOut(warnings,
               concat("fair sharing, unless the input has the ConfigMap ", api::kKueueConfigMap, " that turns it on"));
  }
  if (std::ranges::any_of(cluster.all<api::ResourceFlavor>(),
                          [](const auto* flavor) { return !flavor->topologyName.empty(); }))
    leaveOut(warnings, "topology-aware scheduling (topologyName)");
  if (std::ranges::any_of(cluster.all<api::AdmissionCheck>(),
                          [](const auto* check) { return check->controllerName.text().ends_with("multikueue"); }))
    leaveOut(warnings, "MultiKueue");
  const Symbol elastic("kueue.x-k8s.io/elastic-job");
  for (const auto* workload : cluster.all<api::KueueWorkload>()) {
    if (workload->metadata.annotations->get(elastic) == "true") leaveOut(warnings, "elastic jobs");
    for (const api::KueueWorkload::PodSet& set : workload->podSets) {
      if (!set.requiredTopology.empty() || !set.preferredTopology.empty()) leaveOut(warnings, "topology requests");
      if (!set.podTemplate.spec.resourceClaims.empty()) leaveOut(warnings, "the devices of ResourceClaims");
    }
  }
}

Config configIn(const doc::Tree& settings, Warnings& warnings) {
  for (const char* name : {"resources", "manageJobsWithoutQueueName", "managedJobsNamespaceSelector", "featureGates",
                           "admissionFairSharing"}) {
    if (!settings[name].empty() || settings[name].asBool() == true) leaveOut(warnings, concat("the setting ", name));
  }
  if (settings["waitForPodsReady"]["blockAdmission"].asBool() == true) leaveOut(warnings, "the setting blockAdmission");
  const doc::Tree& fair = settings["fairSharing"];
  Config config;
  if (!fair.isObject() || (settings["apiVersion"].text().ends_with("v1beta1") && fair["enable"].asBool() != true))
    return config;
  for (const doc::Tree& name : fair["preemptionStrategies"]) {
    if (const auto rule = parseEnum<FairRule>(name.text())) config.fairRules.push_back(*rule);
  }
  if (config.fairRules.empty())
    config.fairRules = {FairRule::LessThanOrEqualToFinalShare, FairRule::LessThanInitialShare};
  warnings.push_back(
      {"NotChecked",
       "Kueue's fair sharing follows its source, and is checked against no recording of the real program"});
  return config;
}

}  // namespace

Config configOf(const Cluster& cluster, Warnings& warnings) {
  Config config;
  for (const auto* map : cluster.all<api::ConfigMap>()) {
    const Symbol* text = map->data.find(Symbol(api::kKueueConfigKey));
    try {
      if (text != nullptr) config = configIn(doc::parseOneText(text->text(), api::kKueueConfigKey), warnings);
    } catch (const InputError& error) {
      warnings.push_back({"BadObject", concat(describe(*map), " is passed over: ", error.what())});
    }
  }
  warnOfObjects(cluster, !config.fairRules.empty(), warnings);
  return config;
}

}  // namespace ksched::kueue
