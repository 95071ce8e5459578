#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "api/pod.h"
#include "api/policies.h"
#include "release/release.h"

namespace ksched::apiserver {

// The ResourceQuotas, and what pods and volume claims use of them.
class Quotas {
 public:
  // `objects` must outlive it. What a quota's status does not state is counted from the stored objects.
  Quotas(const std::vector<api::ObjectPtr>& objects, const release::Release& release);

  // Each takes the room and returns "", or takes nothing and says why, in the API server's words.
  std::string charge(const api::Pod& pod);
  std::string charge(Symbol ns, const api::VolumeClaimSpec& claim);
  void refund(const api::Pod& pod);

 private:
  struct Account {
    const api::ResourceQuota* quota;
    api::ResourceList used;
  };

  std::vector<Account*> accountsOf(const api::Pod& pod);
  std::vector<Account*> unscopedAccounts(Symbol ns);
  static std::string charge(const std::vector<Account*>& accounts, const api::ResourceList& usage);

  const release::Release* release_;
  std::unordered_map<Symbol, std::vector<Account>> accounts_;  // by namespace, then in the order of their names
};

}  // namespace ksched::apiserver
