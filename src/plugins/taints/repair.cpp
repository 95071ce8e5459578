#include "plugins/taints/repair.h"

#include <string>

#include "api/conventions.h"
#include "api/object.h"
#include "api/taint.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/edit.h"
#include "evidence/change.h"

namespace ksched::plugins {

Proposal repairing(const api::Node& node, std::string_view remedy) {
  const Put healthy = edited(node, [](api::Node& copy) {
    std::erase_if(copy.spec.taints.edit(),
                  [](const api::Taint& taint) { return api::meaningOfTaint(taint.key).isFault(); });
    for (api::Condition& condition : copy.status.conditions.edit()) {
      if (condition.type == "Ready" || condition.type == "NetworkUnavailable" ||
          condition.type.text().ends_with("Pressure")) {
        condition = {condition.type, Symbol(condition.type == "Ready" ? "True" : "False")};
      }
    }
  });
  const Symbol name = node.metadata.name;
  return {Action::RepairNode,
          api::isDown(node) ? concat("Bring ", name, " back") : concat("Repair ", name),
          {Otherwise{{healthy}, {kubectlOn(node, {"describe"})}}},
          0.5,
          std::string(remedy)};
}

}  // namespace ksched::plugins
