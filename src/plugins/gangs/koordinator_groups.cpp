#include "plugins/gangs/koordinator_groups.h"

#include <string_view>

namespace ksched::plugins {

const api::GangSettings* declaredSettings(const Cluster& cluster, const Gang& gang) {
  const Gangs::Declaration* declared = cluster.index<Gangs>().declaration(gang);
  return declared != nullptr ? &declared->settings : nullptr;
}

const Gang* groupedGang(const Cluster& cluster, Symbol id) {
  const std::string_view text = id.text();
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) return nullptr;
  return cluster.index<Gangs>().find(api::Dialect::Koordinator,
                                     {Symbol(text.substr(0, slash)), Symbol(text.substr(slash + 1))});
}

std::vector<const Gang*> groupedGangs(const Cluster& cluster, const std::vector<Symbol>& groups) {
  std::vector<const Gang*> gangs;
  for (const Symbol id : groups) {
    const Gang* gang = groupedGang(cluster, id);
    if (gang != nullptr && (gangs.empty() || gangs.back() != gang)) gangs.push_back(gang);
  }
  return gangs;
}

std::vector<const Gang*> partnersOf(const Cluster& cluster, const Gang& gang) {
  const api::GangSettings* settings = declaredSettings(cluster, gang);
  if (settings == nullptr) return {};
  std::vector<const Gang*> partners = groupedGangs(cluster, settings->groups);
  std::erase(partners, &gang);
  return partners;
}

}  // namespace ksched::plugins
