#include "load/support_archives.h"

#include <algorithm>
#include <span>

#include "api/namespace.h"
#include "api/pod.h"
#include "base/lists.h"
#include "load/kinds.h"

namespace ksched::load {
namespace {

// The parts of a path below a collector's folder, the last one without its extension.
using Parts = std::span<const std::string_view>;

// Collectors write "storage-classes", "resource-quota", "pvcs" and "Pods".
const api::Kind* kindCalled(std::string_view word) {
  std::string name = lowerCase(word.substr(0, word.find('.')));
  std::erase(name, '-');
  const std::string_view singular = std::string_view(name).substr(0, name.size() - 1);
  for (const api::Kind* kind : servedKinds()) {
    if (name == kind->resource || equalIgnoringCase(name, kind->name)) return kind;
    if (name.ends_with('s') && contains(entryOf(*kind).shortNames, singular)) return kind;
  }
  return nullptr;
}

Place holding(Collector collector, std::string_view word, std::string_view ns = "") {
  const api::Kind* kind = kindCalled(word);
  return kind != nullptr ? Place{collector, kind, Symbol(ns)} : Place();
}

// cluster-resources/RESOURCE.json, RESOURCE/NAMESPACE.json, and the same below custom-resources/.
Place inTroubleshoot(Parts parts) {
  if (parts.back() == "pods-errors") return {.collector = Collector::Troubleshoot, .reportsLostPods = true};
  if (parts[0] == "custom-resources" && parts.size() > 1) parts = parts.subspan(1);
  if (parts.size() > 2 || parts.back().ends_with("-errors")) return {};
  return holding(Collector::Troubleshoot, parts[0], parts[0] == "pods" ? parts.back() : "");
}

// cluster-scoped-resources/GROUP/RESOURCE.yaml or GROUP/RESOURCE/NAME.yaml.
Place inMustGatherGroup(Parts parts) {
  return parts.size() == 2 || parts.size() == 3 ? holding(Collector::MustGather, parts[1]) : Place();
}

// namespaces/NAME/NAME.yaml, NAME/pods/POD/POD.yaml, and groups as above.
Place inMustGatherNamespace(Parts parts) {
  if (parts.size() == 2 && parts[0] == parts[1]) return holding(Collector::MustGather, "namespaces");
  if (parts.size() == 4 && parts[1] == "pods") return holding(Collector::MustGather, "pods");
  return inMustGatherGroup(parts.subspan(1));
}

// config/RESOURCE/NAME.json or RESOURCE/NAMESPACE/NAME.json. Its ConfigMaps are a file for each key.
Place inInsights(Parts parts) {
  if (parts[0] == "storage") parts = parts.subspan(1);
  if (parts.size() < 2 || parts.size() > 3 || parts[0] == "configmaps" || contains(parts, "logs")) return {};
  return holding(Collector::Insights, parts[0]);
}

// yamls/cluster/GROUP.../RESOURCE.yaml and yamls/namespaced/NAMESPACE/GROUP.../RESOURCE.yaml.
Place inRancher(Parts parts) {
  if (parts.size() < 3 || (parts[0] != "cluster" && parts[0] != "namespaced")) return {};
  return holding(Collector::Rancher, parts.back(), parts[0] == "namespaced" ? parts[1] : "");
}

// resources/cluster/GROUP_VERSION_RESOURCE.json and resources/ns/NAMESPACE/...; empty lists have no file.
Place inSonobuoy(Parts parts) {
  const bool namespaced = parts.size() == 3 && parts[0] == "ns";
  if (!namespaced && (parts.size() != 2 || parts[0] != "cluster")) return {};
  return holding(Collector::Sonobuoy, parts.back().substr(parts.back().rfind('_') + 1), namespaced ? parts[1] : "");
}

struct Layout {
  std::string_view folder;
  Place (*place)(Parts parts);
  std::string_view proof;  // a path that no folder of manifests would have
};

constexpr auto kLayouts = std::to_array<Layout>({
    {"cluster-resources", inTroubleshoot, "cluster-resources/nodes.json"},
    {"cluster-resources", inTroubleshoot, "cluster-resources/pods/"},
    {"cluster-scoped-resources", inMustGatherGroup, "cluster-scoped-resources/"},
    {"namespaces", inMustGatherNamespace, ""},
    {"config", inInsights, "config/node/"},
    {"yamls", inRancher, "yamls/namespaced/"},
    {"resources", inSonobuoy, "resources/ns/"},
});

std::string_view nameOfArchive(Collector collector) {
  constexpr std::array<std::string_view, 6> kNames{
      "", "troubleshoot bundle", "must-gather", "insights archive", "Rancher bundle", "sonobuoy archive"};
  return kNames[static_cast<std::size_t>(collector)];
}

}  // namespace

Place placeOf(std::string_view path) {
  if (path.ends_with("cluster-info/cluster_version.json")) return {Collector::Troubleshoot};
  if (path.substr(path.rfind('/') + 1) == "serverversion.json") return {Collector::Sonobuoy};
  if (path.ends_with(".gz")) path.remove_suffix(3);
  std::vector<std::string_view> parts = split(path, "/");
  parts.back() = parts.back().substr(0, parts.back().rfind('.'));
  for (std::size_t at = 0; at + 1 < parts.size(); ++at) {
    for (const Layout& layout : kLayouts) {
      if (parts[at] != layout.folder) continue;
      const Place place = layout.place(Parts(parts).subspan(at + 1));
      // Insights writes JSON alone, and `config` is a common name.
      if (place.collector == Collector::Insights && !path.ends_with(".json")) continue;
      if (place.collector != Collector::None) return place;
    }
  }
  return {};
}

bool provesCollector(std::string_view path, const Place& place) {
  const std::string rooted = concat('/', path);
  return place.collector != Collector::None && std::ranges::any_of(kLayouts, [&](const Layout& layout) {
           return !layout.proof.empty() && rooted.find(concat('/', layout.proof)) != std::string::npos;
         });
}

bool isSupportArchive(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  return std::ranges::any_of(kLayouts, [&](const Layout& layout) {
    const fs::path proof = folder / layout.proof;
    std::error_code error;
    if (layout.proof.empty() || !fs::exists(proof, error)) return false;
    if (!fs::is_directory(proof)) return true;
    return std::any_of(fs::recursive_directory_iterator(proof), {}, [&](const fs::directory_entry& entry) {
      return placeOf(entry.path().lexically_relative(folder).generic_string()).collector != Collector::None;
    });
  });
}

void ArchiveCoverage::note(const Place& place) {
  collector_ = place.collector;
  if (!place.ns.empty()) namespaces_.insert(place.ns);
  lostPods_ = lostPods_ || place.reportsLostPods;
}

void ArchiveCoverage::judge(api::Snapshot& snapshot) const {
  if (collector_ == Collector::None) return;
  const std::vector<const api::Namespace*> known = snapshot.all<api::Namespace>();
  // A collector that was told some namespaces saves only those, and nobody tells it kube-public.
  const bool knowsAll = contains(snapshot.listedKinds, &api::Namespace::kKind) ||
                        std::ranges::any_of(known, [](const auto* ns) { return ns->metadata.name == "kube-public"; });
  const auto isCollected = [this](const api::Namespace* ns) {
    // Sonobuoy leaves no trace of a namespace with nothing that we read, as these two are.
    const Symbol name = ns->metadata.name;
    return !ns->stored || namespaces_.contains(name) || name == "kube-public" || name == "kube-node-lease";
  };
  const bool isWhole = !lostPods_ && knowsAll && std::ranges::all_of(known, isCollected);
  // A dump of all pods beside the archive fills the gap.
  if (isWhole) addOnce(snapshot.listedKinds, &api::Pod::kKind);
  if (contains(snapshot.listedKinds, &api::Pod::kKind)) return;
  addOnce(snapshot.omissions, concat("this ", nameOfArchive(collector_), " has the pods of only some namespaces"));
}

}  // namespace ksched::load
