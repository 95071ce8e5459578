#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "api/snapshot.h"
#include "api/timeline.h"
#include "doc/tree.h"

namespace ksched::load {

// Makes a Timeline of what `kubectl get --watch --output-watch-events -o json` printed. Those events have no time of
// their own, so each gets the newest timestamp in its object, if that is news, and else the time of the one before.
// Timestamps are whole seconds from several clocks, so resourceVersions give the order.
class WatchStreams {
 public:
  WatchStreams(const api::Snapshot& snapshot, Symbol defaultNamespace);

  void beginFile();
  void add(const doc::Tree& document);
  // Merges the files. It leaves `until` unset.
  api::Timeline finish();

 private:
  struct Sighting {
    std::optional<Time> newest;
    doc::Tree annotations;  // of a pending pod
  };
  struct OfKind {
    std::unordered_map<api::NamespacedName, Sighting> objects;  // those of the snapshot too
    bool inSnapshot = false;
    bool listing = true;  // a watch begins by listing what exists
    std::optional<Time> last;
    std::int64_t lastRevision = 0;
  };
  struct Watched {
    api::TimelineEvent event;
    std::optional<Time> time;  // unset until the first event that gives one
    std::int64_t revision = 0;
  };

  void addEvent(api::TimelineEvent event, const doc::Tree& object);

  Symbol defaultNamespace_;
  std::unordered_map<const api::Kind*, OfKind> kinds_;
  std::optional<Time> snapshotTime_;  // nothing that the watch saw happened before it
  std::optional<Time> last_;
  std::size_t untimed_ = 0;
  bool revisionsRise_ = true;  // not in a stream that was edited, or written by hand
  std::vector<Watched> watched_;
  api::Timeline timeline_;
};

}  // namespace ksched::load
