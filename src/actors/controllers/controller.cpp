#include "actors/controllers/controller.h"

namespace ksched::controllers {

bool Controller::isReady(api::NamespacedName key) const {
  const api::Pod* found = pod(key);
  return found != nullptr && found->hasNode() && !found->assumed;
}

api::NamespacedName Controller::keyWith(std::string_view suffix) const {
  return {workload().metadata.ns, Symbol(concat(workload().metadata.name, '-', suffix))};
}

bool Controller::submit(const api::Pod& wanted) {
  std::string refusal = create(server_, applied_.blueprint, wanted);
  if (refusal.empty()) {
    refusals_.erase(wanted.key());
    return true;
  }
  refusals_[wanted.key()] = {std::make_shared<api::Pod>(wanted), std::move(refusal)};
  return false;
}

void Controller::retry(api::NamespacedName key) {
  const auto found = refusals_.find(key);
  if (found != refusals_.end()) submit(api::Pod(*found->second.pod));
}

void Controller::deletePod(api::NamespacedName key) {
  if (const api::ObjectPtr found = server_.store.get(api::Pod::kKind, key))
    server_.deletePod(*api::as<api::Pod>(found));
}

}  // namespace ksched::controllers
