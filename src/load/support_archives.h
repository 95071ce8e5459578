#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string_view>

#include "api/snapshot.h"

// Where the collectors of support archives put a cluster's objects, among logs and files of their own.
namespace ksched::load {

enum class Collector : std::uint8_t { None, Troubleshoot, MustGather, Insights, Rancher, Sonobuoy };

// What a file's path tells of it.
struct Place {
  Collector collector = Collector::None;  // if the file holds objects that we read, or the server's version
  const api::Kind* kind = nullptr;        // of objects that state none
  Symbol ns;                              // whose pods have been collected, if this file is there
  bool reportsLostPods = false;           // the file holds the collector's errors, and no objects
};

// `path` starts anywhere above the collector's own folders.
Place placeOf(std::string_view path);
// Whether only that collector makes such a path. A folder of manifests may have
// `namespaces/shop/apps/deployments.yaml`.
bool provesCollector(std::string_view path, const Place& place);
// Whether a collector's own folders are right inside this one.
bool isSupportArchive(const std::filesystem::path& folder);

// Notes the places that were read, to tell whether they hold the pods of every namespace.
class ArchiveCoverage {
 public:
  void note(const Place& place);
  // Adds to the snapshot's `omissions`.
  void judge(api::Snapshot& snapshot) const;

 private:
  Collector collector_ = Collector::None;
  std::set<Symbol, ByText> namespaces_;
  bool lostPods_ = false;
};

}  // namespace ksched::load
