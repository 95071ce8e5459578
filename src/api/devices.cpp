#include "api/devices.h"

#include "base/text.h"

namespace ksched::api {

bool NodeReach::includes(Symbol name, const Labels& labels) const {
  if (!nodeName.empty()) return nodeName == name;
  return allNodes || (nodeSelector.isSet() && nodeSelector->matches(name, labels));
}

std::string toString(const DeviceId& id) { return concat(id.driver, '/', id.pool, '/', id.device); }

}  // namespace ksched::api
