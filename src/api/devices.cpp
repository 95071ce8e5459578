#include "api/devices.h"

#include "base/text.h"

namespace ksched::api {

QualifiedName::QualifiedName(Symbol name, Symbol driver) : domain(driver.text()), id(name.text()) {
  const std::size_t slash = id.find('/');
  if (slash == std::string_view::npos) return;
  domain = id.substr(0, slash);
  id.remove_prefix(slash + 1);
}

bool NodeReach::includes(Symbol name, const Labels& labels) const {
  if (!nodeName.empty()) return nodeName == name;
  return allNodes || (nodeSelector.isSet() && nodeSelector->matches(name, labels));
}

Symbol DeviceClass::impliedResourceName() const {
  return Symbol(concat("deviceclass.resource.kubernetes.io/", metadata.name));
}

std::string toString(const DeviceId& id) { return concat(id.driver, '/', id.pool, '/', id.device); }

}  // namespace ksched::api
