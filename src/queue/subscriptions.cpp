#include "queue/subscriptions.h"

#include <algorithm>
#include <array>
#include <utility>

#include "release/behaviour.h"

namespace ksched::queue {
namespace {

bool canReject(const Profile& profile, const Plugin& plugin) {
  constexpr std::array kPoints = {Point::PreEnqueue, Point::PreFilter, Point::Filter, Point::Reserve, Point::Permit};
  return std::any_of(kPoints.begin(), kPoints.end(), [&](Point point) { return profile.runs(point, plugin); });
}

// preCheck drops the Add of a node that is not ready, so whoever waits for new nodes also gets the taint's removal.
void addTaintForNewNodes(std::vector<Registration>& registrations) {
  Actions onNodes = 0;
  for (const Registration& registration : registrations) {
    if (registration.kind == &api::Node::kKind) onNodes |= registration.actions;
  }
  if ((onNodes & (action::kAdd | action::kTaint)) == action::kAdd) {
    registrations.push_back({&api::Node::kKind, action::kTaint});
  }
}

}  // namespace

std::vector<Subscription> subscriptionsOf(const Profile& profile, const release::Release& release) {
  std::vector<Subscription> subscriptions;
  for (const auto& plugin : profile.plugins) {
    if (!canReject(profile, *plugin)) continue;
    std::vector<Registration> registrations;
    plugin->registerEvents(release, registrations);
    if (release.has(release::Behaviour::NodeAddImpliesTaint)) addTaintForNewNodes(registrations);
    for (Registration& registration : registrations) {
      if (!release.has(release::Behaviour::QueueingHints)) registration.hint = {};
      subscriptions.push_back({plugin->name, std::move(registration)});
    }
  }
  return subscriptions;
}

}  // namespace ksched::queue
