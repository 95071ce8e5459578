#include "analysis/names/gang_names.h"

#include "base/lists.h"
#include "base/phrases.h"
#include "plugins/gangs/flaw_proposals.h"
#include "scheduler/gangs/gang_plugins.h"
#include "scheduler/gangs/gang_report.h"

namespace ksched::analysis {
namespace {

InputError noSuchGang(const std::vector<const Gang*>& gangs, std::string_view typed, std::optional<Symbol> ns) {
  const std::string miss = concat("no gang ", goQuoted(typed), ns ? concat(" in namespace ", *ns) : " in the snapshot");
  if (gangs.empty()) return InputError(concat(miss, ": there is no PodGroup, and no pod names a gang"));
  std::vector<std::string> names;
  names.reserve(gangs.size());
  for (const Gang* gang : gangs) names.push_back(gang->key.name.str());
  std::vector<std::string> near = nearSpellings(typed, names);
  near.emplace_back(typed);
  std::vector<std::string> meant;
  std::vector<std::string> all;
  for (const Gang* gang : gangs) {
    all.push_back(toString(gang->key));
    if (contains(near, gang->key.name.text())) meant.push_back(all.back());
  }
  return InputError(meant.empty() ? concat(miss, "; there ", all.size() == 1 ? "is " : "are ", someOf(all))
                                  : concat(miss, "; did you mean ", someOf(meant), '?'));
}

}  // namespace

std::vector<const Gang*> gangsNamed(const scheduler::Scheduler& scheduler, const Cluster& cluster,
                                    std::string_view typed, std::optional<Symbol> ns) {
  const std::vector<const Gang*> gangs = distinctGangs(scheduler, cluster);
  for (const bool whole : {true, false}) {
    const auto matches = [&](std::string_view name) { return whole ? name == typed : name.starts_with(typed); };
    std::vector<const Gang*> found;
    std::vector<std::string> keys;
    for (const Gang* gang : gangs) {
      const std::string key = toString(gang->key);
      const bool byKey = typed.size() > gang->key.ns.text().size() && matches(key);
      if (ns.value_or(gang->key.ns) != gang->key.ns || !(byKey || matches(gang->key.name.text()))) continue;
      found.push_back(gang);
      keys.push_back(key);
    }
    if (found.empty()) continue;
    if (found.front()->key.ns == found.back()->key.ns) return found;
    throw InputError(
        concat(goQuoted(typed), " names gangs in several namespaces: ", someOf(keys), "; choose one with -n"));
  }
  throw noSuchGang(gangs, typed, ns);
}

std::string explainCommandFor(const Gang& gang) {
  return concat("kschedctl explain podgroup ", shellWord(gang.key.name.text()), " -n ", shellWord(gang.key.ns.text()));
}

std::string pointToGang(const scheduler::Scheduler& scheduler, const Cluster& cluster, PodId pod) {
  const Gang* gang = nullptr;
  for (const api::Dialect dialect : api::kDialects) {
    const Gang* own = gangOf(cluster, cluster.pod(pod), dialect);
    if (own != nullptr && (gang == nullptr || gangPlugin(scheduler, cluster.release(), dialect) != nullptr)) gang = own;
  }
  if (gang == nullptr || isAnotherActors(cluster, gang->dialect)) return "";
  const std::optional<std::int32_t> minimum = minimumOf(cluster, *gang);
  const std::string rule = !api::isModelled(gang->dialect) ? concat(" (of ", nameOf(gang->dialect), ", not modelled)")
                           : minimum ? concat(" (", plugins::minimumField(*gang), ' ', *minimum, ')')
                                     : "";
  return concat("It is a member of the gang ", toString(gang->key), rule,
                ". For the whole gang: ", explainCommandFor(*gang));
}

}  // namespace ksched::analysis
