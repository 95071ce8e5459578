#include "plugins/hints/common.h"
#include "plugins/scheduling_gates.h"

namespace ksched::plugins {

void SchedulingGates::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  using release::Behaviour;
  if (!release.has(Behaviour::RemainingFiltersHaveHints) || !release.has(Behaviour::QueueingHints)) return;
  out.push_back({&api::Pod::kKind,
                 release.has(Behaviour::EventsAreFineGrained) ? action::kGatesGone : action::kUpdate,
                 {"the pod itself has no gate left",
                  [](const Offer& offer) { return offer.isAboutSelf() && offer.pod.spec.schedulingGates.empty(); }}});
}

}  // namespace ksched::plugins
