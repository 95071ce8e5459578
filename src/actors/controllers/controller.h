#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string_view>

#include "actors/controllers/rollout.h"
#include "api/object.h"
#include "api/pod.h"
#include "apiserver/api_server.h"
#include "cluster/cluster.h"

namespace ksched::controllers {

// Brings one workload towards its Rollout. A pod counts as ready once it is bound to a node that is up. What it
// remembers only saves time: a new one starts from the cluster, and is made whenever another actor takes a pod away.
class Controller {
 public:
  Controller(std::shared_ptr<const Rollout> rollout, apiserver::ApiServer& server);
  virtual ~Controller() = default;

  // Does all that can be done before another pod is scheduled.
  virtual void step() = 0;
  // The pods that it has yet to ask for.
  virtual std::int64_t podsToCome() const = 0;
  // Asks again for the pods that were refused: a deletion may have freed quota.
  void retryRefused();

  const Rollout& rollout() const { return *rollout_; }

 protected:
  const api::Object& workload() const { return *rollout_->workload; }
  Cluster& cluster() const { return server_.cluster(); }
  const api::Pod* pod(api::NamespacedName key) const { return cluster().find<api::Pod>(key.ns, key.name); }
  bool isReady(api::NamespacedName key) const;
  bool isOnDownNode(const api::Pod& pod) const;
  // "STEM-SUFFIX".
  api::NamespacedName keyWith(std::string_view suffix) const;
  bool isTaken(api::NamespacedName key) const {
    return pod(key) != nullptr || cluster().get(apiserver::Refusal::kKind, key);
  }
  void submit(const api::Pod& wanted);
  void deletePod(api::NamespacedName key);

 private:
  std::shared_ptr<const Rollout> rollout_;
  apiserver::ApiServer& server_;
  std::deque<api::Pod> refused_;
};

// For a Deployment, ReplicaSet, ReplicationController, Job, CronJob or custom workload.
std::unique_ptr<Controller> makeReplicaController(std::shared_ptr<const Rollout> rollout, apiserver::ApiServer& server);
std::unique_ptr<Controller> makeStatefulSetController(std::shared_ptr<const Rollout> rollout,
                                                      apiserver::ApiServer& server);
std::unique_ptr<Controller> makeDaemonSetController(std::shared_ptr<const Rollout> rollout,
                                                    apiserver::ApiServer& server);

}  // namespace ksched::controllers
