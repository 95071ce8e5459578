#include "load/kinds.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <mutex>

#include "base/lists.h"
#include "base/text.h"

namespace ksched::load {

// The families, each defined beside its field lists.
Kinds autoscalerKinds();
Kinds configKinds();
Kinds configMapKinds();
Kinds coreKinds();
Kinds customWorkloadKinds();
Kinds deviceKinds();
Kinds eventKinds();
Kinds gangKinds();
Kinds kueueKinds();
Kinds policyKinds();
Kinds resourceClaimKinds();
Kinds snapshotInfoKinds();
Kinds storageKinds();
Kinds volcanoKinds();
Kinds vpodKinds();
Kinds workloadKinds();

namespace {

// Of two kinds that a word can name, such as `jobs`, the earlier one is meant.
constexpr std::array kFamilies{
    coreKinds,  //
    workloadKinds,   configKinds,        deviceKinds,  eventKinds,        gangKinds,
    policyKinds,     resourceClaimKinds, storageKinds, snapshotInfoKinds, vpodKinds,
    autoscalerKinds, kueueKinds,         volcanoKinds, configMapKinds,    customWorkloadKinds,
};

// The rows made for adopted kinds. Like Symbols, they last as long as the program.
class AdoptedKinds {
 public:
  const KindEntry& rowFor(const KindEntry& adopter, std::string_view apiVersion, std::string_view name) {
    const std::scoped_lock lock(mutex_);
    const auto [at, isNew] = rows_.try_emplace({std::string(apiVersion), std::string(name)});
    auto& [kind, row] = at->second;
    if (isNew) {
      kind = {at->first.first, at->first.second, Symbol(guessedPlural(name)).text(), adopter.kind->namespaced};
      row = adopter;
      row.kind = &kind;
    }
    return row;
  }

  const KindEntry& rowOf(const api::Kind& kind) {
    const std::scoped_lock lock(mutex_);
    return rows_.at({std::string(kind.apiVersion), std::string(kind.name)}).second;
  }

 private:
  // As UnsafeGuessKindToResource in apimachinery's pkg/api/meta/restmapper.go.
  static std::string guessedPlural(std::string_view name) {
    const std::string singular = lowerCase(name);
    if (singular.ends_with('y')) return singular.substr(0, singular.size() - 1) + "ies";
    return singular + (singular.ends_with('s') ? "es" : "s");
  }

  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, std::pair<api::Kind, KindEntry>> rows_;
};

AdoptedKinds& adoptedKinds() {
  static AdoptedKinds kinds;
  return kinds;
}

bool canBeServed(const api::Kind& kind) { return !kind.resource.empty() && kind.apiVersion != api::kOwnApiVersion; }

}  // namespace

bool KindEntry::readsVersion(std::string_view apiVersion) const {
  return versions.empty() || contains(versions, apiVersion.substr(apiVersion.find('/') + 1));
}

const Kinds& allKinds() {
  static const Kinds all = [] {
    Kinds kinds;
    for (const auto family : kFamilies) std::ranges::move(family(), std::back_inserter(kinds));
    return kinds;
  }();
  return all;
}

const KindEntry* findKind(std::string_view apiVersion, std::string_view name) {
  const std::string_view group = api::Kind{apiVersion}.group();
  for (const KindEntry& entry : allKinds()) {
    const std::vector<std::string_view>& others = entry.otherGroups;
    if (entry.kind->name != name) continue;
    if (entry.kind->group() == group || contains(others, group)) return &entry;
  }
  return nullptr;
}

const KindEntry* adoptKind(doc::Reader& in, std::string_view apiVersion, std::string_view name) {
  if (api::Kind{apiVersion}.group().find('.') == std::string_view::npos) return nullptr;
  const doc::Reader::Mark start = in.mark();
  for (const KindEntry& entry : allKinds()) {
    const bool adopted = entry.adopts != nullptr && entry.adopts(in);
    in.rewind(start);
    if (adopted) return &adoptedKinds().rowFor(entry, apiVersion, name);
  }
  return nullptr;
}

const KindEntry& entryOf(const api::Kind& kind) {
  const Kinds& kinds = allKinds();
  const auto found = std::find_if(kinds.begin(), kinds.end(), [&](const KindEntry& row) { return row.kind == &kind; });
  return found != kinds.end() ? *found : adoptedKinds().rowOf(kind);
}

const api::Kind* kindNamedLike(std::string_view apiVersion, std::string_view name) {
  // A group with a dot is someone's own, and may reuse a name, as Knative's Service does.
  if (api::Kind{apiVersion}.group().find('.') != std::string_view::npos) return nullptr;
  for (const KindEntry& entry : allKinds()) {
    if (equalIgnoringCase(entry.kind->name, name) || equalIgnoringCase(entry.kind->resource, name)) return entry.kind;
  }
  return nullptr;
}

std::vector<const api::Kind*> servedKinds() {
  std::vector<const api::Kind*> kinds;
  for (const KindEntry& entry : allKinds()) {
    if (canBeServed(*entry.kind)) kinds.push_back(entry.kind);
  }
  return kinds;
}

std::vector<const api::Kind*> kindsInRole(Role role) {
  std::vector<const api::Kind*> kinds;
  for (const KindEntry& entry : allKinds()) {
    if (entry.role == role) kinds.push_back(entry.kind);
  }
  return kinds;
}

std::string qualifiedResource(const api::Kind& kind) {
  return kind.group().empty() ? std::string(kind.resource) : concat(kind.resource, '.', kind.group());
}

std::string dumpCommand() {
  constexpr std::size_t kLongestWord = 16;
  std::vector<std::string_view> words;
  for (const KindEntry& entry : allKinds()) {
    const bool shorten = entry.kind->resource.size() > kLongestWord && !entry.shortNames.empty();
    if (entry.inDump) words.push_back(shorten ? entry.shortNames.front() : entry.kind->resource);
  }
  return concat("kubectl get ", join(words, ","), " -A -o json");
}

std::vector<std::string> configMapNames(const std::function<bool(const api::Kind&)>& isServed) {
  std::vector<std::string> names;
  for (const KindEntry& entry : allKinds()) {
    if (canBeServed(*entry.kind) && !isServed(*entry.kind)) continue;
    names.insert(names.end(), entry.configMaps.names.begin(), entry.configMaps.names.end());
  }
  sortUnique(names);
  return names;
}

}  // namespace ksched::load
