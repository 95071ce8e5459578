#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "api/object.h"
#include "api/pod.h"
#include "apiserver/api_server.h"
#include "base/symbol.h"
#include "cluster/cluster.h"

namespace ksched::controllers {

// Not in the API: a pod that is gone or out of reach, and that nothing replaces. It has the pod's key.
struct Loss : api::ObjectOf<Loss> {
  static constexpr api::Kind kKind{"internal.kschedctl/v1", "Loss", "", true};

  std::shared_ptr<const api::Pod> pod;
  std::string why;
  bool awaitsForceDelete = false;  // a StatefulSet's pod on a node that is down
};

void noteLoss(Cluster& cluster, const api::Pod& pod, std::string why, bool awaitsForceDelete = false);

// Whether it is of an earlier template than the one from which its stored StatefulSet would make it again.
bool isOutdatedMember(const Cluster& cluster, const api::Pod& pod);

// What a pod's controller does once the pod is gone or going: it makes another, by default of the same name. If none
// would, that is a Loss. `fate` says what happened to the pod: "evicted for shop/web-0".
void replacePod(apiserver::ApiServer& server, const api::Pod& pod, std::string_view fate, Symbol name = {});

}  // namespace ksched::controllers
