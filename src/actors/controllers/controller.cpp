#include "actors/controllers/controller.h"

#include <string>

#include "actors/controllers/blueprint.h"
#include "api/conventions.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/edit.h"
#include "cluster/ids.h"

namespace ksched::controllers {

Controller::Controller(std::shared_ptr<const Rollout> rollout, apiserver::ApiServer& server)
    : rollout_(std::move(rollout)), server_(server) {
  for (const auto* refusal : cluster().namedAfter<apiserver::Refusal>(rollout_->owner.key)) {
    if (rollout_->covers(cluster(), *refusal->pod)) cluster().apply(removed(*refusal));
  }
}

bool Controller::isOnDownNode(const api::Pod& pod) const {
  const NodeId node = cluster().nodeId(pod.spec.nodeName);
  return node && api::isDown(cluster().node(node));
}

bool Controller::isReady(api::NamespacedName key) const {
  const api::Pod* found = pod(key);
  return found != nullptr && found->hasNode() && !found->assumed && !found->terminating() && !isOnDownNode(*found);
}

api::NamespacedName Controller::keyWith(std::string_view suffix) const {
  return {rollout_->metadata.ns, Symbol(concat(rollout_->stem, '-', suffix))};
}

void Controller::submit(const api::Pod& wanted) {
  std::string refusal = create(server_, rollout_->blueprint, wanted);
  if (refusal.empty()) return;
  refused_.push_back(wanted);
  server_.noteRefusal(wanted, std::move(refusal));
}

void Controller::retryRefused() {
  // They are alike, so the first that fails speaks for the rest.
  while (!refused_.empty() && create(server_, rollout_->blueprint, refused_.front()).empty()) {
    server_.noteRefusal(refused_.front(), "");
    refused_.pop_front();
  }
}

void Controller::deletePod(api::NamespacedName key) {
  if (const api::ObjectPtr found = cluster().get(api::Pod::kKind, key)) server_.deletePod(*api::as<api::Pod>(found));
}

}  // namespace ksched::controllers
