#include "plugins/gangs/quorum.h"

#include <algorithm>
#include <optional>

#include "plugins/gangs/koordinator.h"

namespace ksched::plugins {

std::int32_t membersNeeded(const Cluster& cluster, const Profile& profile, const Gang& gang) {
  const auto* koordinator = profile.plugin<Koordinator>();
  const std::optional<std::int64_t> quorum = koordinator != nullptr ? koordinator->quorum(cluster, gang) : std::nullopt;
  if (quorum) return static_cast<std::int32_t>(std::min<std::int64_t>(*quorum, INT32_MAX));
  return minimumOf(cluster, gang).value_or(gang.size());
}

std::int32_t membersCounted(const Cluster& cluster, const Profile& profile, const Gang& gang, std::int32_t members) {
  const std::int32_t needed = membersNeeded(cluster, profile, gang);
  return members - (needed - minimumOf(cluster, gang).value_or(needed));
}

}  // namespace ksched::plugins
