#include "plugins/core/scheduling_gates.h"
#include "plugins/hints/common.h"

namespace ksched::plugins {

void SchedulingGates::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  const auto isUngated = [](const Offer& offer) {
    return offer.isAboutSelf() && offer.pod.spec.schedulingGates.empty();
  };
  registerOwnUpdate(action::kGatesGone, {"the pod itself has no gate left", isUngated}, release, out);
}

}  // namespace ksched::plugins
