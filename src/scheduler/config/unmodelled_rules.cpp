#include "scheduler/config/unmodelled_rules.h"

#include <algorithm>

#include "api/pod_requests.h"
#include "api/storage.h"
#include "base/text.h"
#include "release/behaviour.h"

namespace ksched::scheduler {
namespace {

bool holdsOverflow(const api::ResourceList& amounts) {
  return std::any_of(amounts.begin(), amounts.end(), [](const auto& entry) {
    return quantityOf(entry.first, amountOf(entry.first, entry.second)) < entry.second;
  });
}

bool hasInexactQuantity(const api::Object& object, const release::Release& release) {
  if (const auto* node = api::as<api::Node>(&object)) return holdsOverflow(*node->status.allocatable);
  if (const auto* pod = api::as<api::Pod>(&object)) return holdsOverflow(api::podRequests(*pod, release));
  const auto* claim = api::as<api::PersistentVolumeClaim>(&object);
  return claim != nullptr && !claim->bound() && api::Quantity::ofUnits(claim->request().value()) != claim->request();
}

}  // namespace

void warnOfBatching(const api::ProfileConfig& config, const Profile& profile, const release::Release& release,
                    Warnings& warnings) {
  if (!release.has(release::Behaviour::SimilarPodsAreBatched)) return;
  const api::PodTopologySpreadArgs& spread = config.args.podTopologySpread;
  const bool spreads = std::any_of(profile.plugins.begin(), profile.plugins.end(),
                                   [](const auto& plugin) { return plugin->name == "PodTopologySpread"; });
  if (spreads && (spread.systemDefaults || !spread.defaultConstraints.empty())) return;
  warnings.push_back({"NotModelled", concat("opportunistic batching is not modelled: profile ", config.schedulerName,
                                            " has no default spread constraints, so a pod like the one before it may "
                                            "go to another node that fits")});
}

void warnOfInexactQuantities(const Cluster& cluster, Warnings& warnings) {
  if (!cluster.release().has(release::Behaviour::QuantitiesSaturate)) return;
  for (const api::ObjectPtr& object : cluster.objects()) {
    if (!hasInexactQuantity(*object, cluster.release())) continue;
    warnings.push_back({"NotModelled", concat(describe(*object),
                                              " has a quantity that 64 bits do not hold exactly; it is "
                                              "wrapped or rounded, as earlier releases do")});
    return;
  }
}

}  // namespace ksched::scheduler
