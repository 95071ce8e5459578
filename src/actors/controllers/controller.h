#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "actors/controllers/applied.h"
#include "api/node.h"

namespace ksched::controllers {

// A pod that admission would not create.
struct Refusal {
  std::shared_ptr<const api::Pod> pod;
  std::string message;
};
using Refusals = std::map<api::NamespacedName, Refusal, api::ByKey>;

// Brings one workload towards its manifest. A pod counts as ready once it is bound.
class Controller {
 public:
  Controller(Applied applied, apiserver::ApiServer& server, Refusals& refusals)
      : applied_(std::move(applied)), server_(server), refusals_(refusals) {}
  virtual ~Controller() = default;

  // Does all that can be done before another pod is scheduled.
  virtual void step() = 0;
  // The pods that it has yet to ask for.
  virtual std::int64_t podsToCome() const = 0;

  const api::Object& workload() const { return *applied_.workload; }

 protected:
  const Applied& applied() const { return applied_; }
  const api::Pod* pod(api::NamespacedName key) const { return server_.store.find<api::Pod>(key); }
  bool isReady(api::NamespacedName key) const;
  bool isRefused(api::NamespacedName key) const { return refusals_.contains(key); }
  // "WORKLOAD-SUFFIX".
  api::NamespacedName keyWith(std::string_view suffix) const;
  bool isTaken(api::NamespacedName key) const { return pod(key) != nullptr || isRefused(key); }
  // Whether admission took it.
  bool submit(const api::Pod& wanted);
  // Asks again for a pod that was refused: a deletion may have freed quota.
  void retry(api::NamespacedName key);
  void deletePod(api::NamespacedName key);
  apiserver::ApiServer& server() const { return server_; }

 private:
  Applied applied_;
  apiserver::ApiServer& server_;
  Refusals& refusals_;
};

// For a Deployment, ReplicaSet, ReplicationController, Job or CronJob.
std::unique_ptr<Controller> makeReplicaController(Applied applied, apiserver::ApiServer& server, Refusals& refusals);
std::unique_ptr<Controller> makeStatefulSetController(Applied applied, apiserver::ApiServer& server,
                                                      Refusals& refusals);
std::unique_ptr<Controller> makeDaemonSetController(Applied applied, apiserver::ApiServer& server, Refusals& refusals,
                                                    const std::vector<const api::Node*>& nodes);

}  // namespace ksched::controllers
