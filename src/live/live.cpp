#include "live/live.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <utility>

#include "api/config_map.h"
#include "api/event.h"
#include "api/node.h"
#include "api/pod.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/progress.h"
#include "live/background.h"
#include "live/listing.h"
#include "load/kinds.h"

namespace ksched::live {
namespace {

constexpr std::size_t kCallsAtOnce = 8;

std::vector<Listing> plan(const Server& server, const Options& options) {
  std::vector<std::string> configMaps =
      load::configMapNames([&](const api::Kind& kind) { return !server.rootsOf(kind).empty(); });
  for (const std::string& name : options.configMaps) addOnce(configMaps, name);
  std::vector<Listing> listings;
  for (const api::Kind* kind : load::servedKinds()) {
    if (!options.onlyKinds.empty() && !contains(options.onlyKinds, kind)) continue;
    if (server.rootsOf(*kind).empty()) continue;
    if (kind == &api::Pod::kKind) {
      listings.push_back({kind, options.podSelector});
    } else if (kind != &api::ConfigMap::kKind) {
      listings.push_back({kind, std::string(load::entryOf(*kind).fieldSelector)});
    } else {
      for (const std::string& name : configMaps) listings.push_back({kind, concat("metadata.name=", name)});
    }
  }
  // The longest first.
  std::stable_partition(listings.begin(), listings.end(), [](const Listing& listing) {
    return listing.kind == &api::Pod::kKind || listing.kind == &api::Node::kKind;
  });
  return listings;
}

// Whether a failure is trouble, and not a gap in the answer.
bool isFatal(const Listing& listing) {
  const api::Kind& kind = *listing.kind;
  if (!listing.refused() || &kind == &api::Event::kKind) return false;  // no verdict needs Events
  const Status status = listing.ending.status;
  if (listing.brokeOff || status == Status::NoAnswer || status == Status::Unauthorized) return true;
  // A kind of another group can fail alone, as when its conversion webhook is down.
  return !listing.forbidden() && kind.group().empty();
}

void fetchAll(const Server& server, std::vector<Listing>& listings, Symbol fallbackNamespace) {
  Progress progress("Reading the cluster", listings.size());
  std::atomic<std::size_t> next = 0;
  std::deque<Background<void>> workers;
  while (workers.size() < kCallsAtOnce) {
    workers.emplace_back([&] {
      for (std::size_t index = next++; index < listings.size(); index = next++) {
        fetch(server, listings[index], fallbackNamespace);
        if (isFatal(listings[index])) next = listings.size();
        progress.advance();
      }
    });
  }
  for (Background<void>& worker : workers) worker.get();
}

void checkFailures(const std::vector<Listing>& listings, const Options& options) {
  for (const Listing& listing : listings) {
    if (isFatal(listing)) {
      throw InputError(concat("cannot list ", load::qualifiedResource(*listing.kind), ": ", listing.ending.cause));
    }
    // Or the answer would be that no pod is waiting.
    if (listing.kind == &api::Pod::kKind && listing.forbidden() && !listing.hasOneNamespace && options.needsPods) {
      throw InputError(concat("you may not list pods in all namespaces, nor in namespace ", options.fallbackNamespace,
                              "; name one that you may read with -n"));
    }
  }
}

Warning forbiddenWarning(const std::vector<const api::Kind*>& kinds, Symbol fallbackNamespace, bool hasOneNamespace) {
  std::vector<std::string> names;
  names.reserve(kinds.size());
  for (const api::Kind* kind : kinds) names.push_back(load::qualifiedResource(*kind));
  return {"MissingKind",
          concat("you may not list ", listed(names),
                 hasOneNamespace ? concat(" outside namespace ", fallbackNamespace) : "",
                 ", so answers that depend on them may be wrong; add with --live -f what someone else gets from: "
                 "kubectl get ",
                 join(names, ","), " -A -o json")};
}

// Such a user is refused nearly every kind, and a list of them would hide the answer.
std::optional<Warning> oneNamespaceWarning(const std::vector<Listing>& listings, Symbol ns) {
  const auto listingOf = [&](const api::Kind& kind) {
    return std::find_if(listings.begin(), listings.end(), [&](const Listing& one) { return one.kind == &kind; });
  };
  const auto pods = listingOf(api::Pod::kKind);
  const auto nodes = listingOf(api::Node::kKind);
  if (pods == listings.end() || nodes == listings.end() || !pods->hasOneNamespace || !nodes->forbidden()) return {};
  return Warning{"MissingKind", concat("you may read only namespace ", ns, ", so nodes and other pods are hidden")};
}

void noteRefusals(const std::vector<Listing>& listings, Symbol fallbackNamespace, api::Snapshot& snapshot) {
  const auto note = [&snapshot](const api::Kind* kind, const Warning& warning) {
    snapshot.refusedKinds.emplace_back(kind, warning);
    addOnce(snapshot.warnings, warning);
  };
  std::map<bool, std::vector<const api::Kind*>> forbidden;  // by whether one namespace was read
  for (const Listing& listing : listings) {
    if (listing.forbidden()) {
      addOnce(forbidden[listing.hasOneNamespace], listing.kind);
    } else if (listing.refused()) {
      const std::string name = load::qualifiedResource(*listing.kind);
      note(listing.kind, {"MissingKind", concat("the server did not list ", name, ": ", listing.ending.cause)});
    }
  }
  const std::optional<Warning> confined = oneNamespaceWarning(listings, fallbackNamespace);
  for (const auto& [hasOneNamespace, kinds] : forbidden) {
    const Warning warning = confined ? *confined : forbiddenWarning(kinds, fallbackNamespace, hasOneNamespace);
    for (const api::Kind* kind : kinds) note(kind, warning);
  }
}

}  // namespace

api::Snapshot readCluster(const Options& options) {
  const Proxy proxy(options.kubectl);
  const Server server(proxy);
  std::vector<Listing> listings = plan(server, options);
  fetchAll(server, listings, options.fallbackNamespace);
  checkFailures(listings, options);

  api::Snapshot snapshot{.serverVersion = server.version()};
  noteRefusals(listings, options.fallbackNamespace, snapshot);
  for (const Listing& listing : listings) {
    for (const api::Snapshot& page : listing.pages) {
      snapshot.objects.insert(snapshot.objects.end(), page.objects.begin(), page.objects.end());
      snapshot.warnings.insert(snapshot.warnings.end(), page.warnings.begin(), page.warnings.end());
    }
  }
  // A kind that the server lacks is no gap either.
  for (const api::Kind* kind : load::servedKinds()) {
    const auto isGap = [&](const Listing& listing) { return listing.kind == kind && listing.refused(); };
    if (std::none_of(listings.begin(), listings.end(), isGap)) snapshot.listedKinds.push_back(kind);
  }
  return snapshot;
}

}  // namespace ksched::live
